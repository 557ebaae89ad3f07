// The layout: one button for each spot, and the chips that lie on them.

import { colorOf, total } from "../check/settle.js";
import { button, html } from "../dom.js";
import { steerByArrows } from "./arrows.js";
import { BOARD_LENGTH, placeOf } from "./geometry.js";
import { chip } from "./pieces.js";

/** @typedef {import("../play/game.js").Game} Game */

/** @type {Record<string, string>} */
const HALVES = { "ev:low": "1–18", "ev:high": "19–36" };

export class Board {
	/** @type {Map<string, {spot: KeyInfo, node: HTMLElement, pile: HTMLElement, drawn: string}>} */
	#spots = new Map();

	/** @param {Game} game @param {(key: string) => import("../dom.js").Attributes} pointing */
	constructor(game, pointing) {
		this.game = game;
		const { words, spots } = game;
		const buttons = spots.map((spot) => this.#button(spot, pointing(spot.key)));
		this.element = html(
			"div",
			{
				class: "board",
				role: "group",
				"aria-label": words.say("layout"),
				"aria-description": words.say("keyboard"),
				"--board-length": BOARD_LENGTH,
			},
			...buttons,
		);
		steerByArrows(this.element, buttons);
	}

	/** @param {string} key */
	has(key) {
		return this.#spots.has(key);
	}

	/** @param {string[]} pockets */
	light(pockets) {
		for (const { spot, node } of this.#spots.values()) {
			if (spot.kind === "n") node.classList.toggle("lit", pockets.includes(spot.pockets[0]));
		}
	}

	render() {
		const { bets, held, outcome, canBet } = this.game.state;
		const settled = outcome ? [...outcome.bets, ...outcome.released] : [];
		this.element.classList.toggle("open", canBet);
		for (const [key, place] of this.#spots) {
			const here = (/** @type {Bet} */ bet) => bet.key === key;
			const lying = {
				stake: total(bets.filter(here), "stake"),
				held: total(held.filter(here), "stake"),
				payout: total(settled.filter(here), "payout"),
				lost: total(
					settled.filter((bet) => here(bet) && bet.result === "lose"),
					"stake",
				),
				winner: outcome !== null && place.spot.pockets.includes(outcome.pocket),
			};
			const drawn = JSON.stringify(lying);
			if (drawn === place.drawn) continue;
			place.drawn = drawn;
			place.node.classList.toggle("winner", lying.winner);
			place.node.setAttribute("aria-label", this.#describe(place.spot, lying));
			place.pile.replaceChildren(...this.#chips(lying));
		}
	}

	/** @param {KeyInfo} spot @param {import("../dom.js").Attributes} pointing */
	#button(spot, pointing) {
		const { betting, state } = this.game;
		const { along, across, length, breadth } = placeOf(spot, state.table.rules.wheel);
		const shape = length && breadth ? "box" : length || breadth ? "edge" : "point";
		const pile = html("span", { class: "pile" });
		const takeOff = (/** @type {Event} */ event) => {
			event.preventDefault();
			betting.remove(spot.key);
		};
		const node = button(
			{
				class: `spot ${shape} ${spot.kind}`,
				"data-key": spot.key,
				"--along": along,
				"--across": across,
				"--length": length,
				"--breadth": breadth,
				onclick: () => betting.add(spot.key),
				oncontextmenu: takeOff,
				onkeydown: (/** @type {KeyboardEvent} */ event) => {
					if (event.key === "Delete" || event.key === "Backspace") takeOff(event);
				},
				...pointing,
			},
			shape === "box" && this.#print(spot),
			pile,
		);
		this.#spots.set(spot.key, { spot, node, pile, drawn: "" });
		return node;
	}

	/** What is printed on the cloth. @param {KeyInfo} spot */
	#print({ key, kind, pays, name }) {
		const { words } = this.game;
		const body = key.split(":")[1];
		if (kind === "n") return html("span", { class: `pocket ${colorOf(body)}` }, body);
		if (body === "red" || body === "black") return html("span", { class: `print ${body}` }, name);
		const phrase = words.find(key);
		const figures = kind === "col" ? `${Number(pays) - 1}:1` : HALVES[key];
		return html("span", { class: "print" }, figures ?? (phrase ? words.say(phrase) : name));
	}

	/** @param {{stake: number, held: number, payout: number, lost: number}} lying */
	#chips({ stake, held, payout, lost }) {
		const piles = { held, staked: stake, paid: stake ? 0 : payout, lost: stake ? 0 : lost };
		return Object.entries(piles).flatMap(([status, amount]) => {
			if (!amount) return [];
			const stack = chip(amount, this.game);
			stack.classList.add(status);
			return [stack];
		});
	}

	/** @param {KeyInfo} spot @param {{stake: number, held: number, payout: number}} lying */
	#describe(spot, { stake, held, payout }) {
		const { words, money } = this.game;
		const parts = [
			spot.name,
			spot.kind === "n" && words.say(colorOf(spot.pockets[0])),
			words.say("pays", { odds: Number(spot.pays) - 1 }),
			stake && words.say("staked", { amount: money.format(stake) }),
			held && words.say("held", { amount: money.format(held) }),
			payout && words.say("paid", { amount: money.format(payout) }),
		];
		return parts.filter(Boolean).join(", ");
	}
}
