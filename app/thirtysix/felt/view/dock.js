// The rail at the player's hand: chips, the buttons that act on them, and Spin.

import { total } from "../check/settle.js";
import { button, enable, html, write } from "../dom.js";
import { chip, icon } from "./pieces.js";

/** @typedef {import("../play/game.js").Game} Game */

export class Dock {
	/** @param {Game} game */
	constructor(game) {
		this.game = game;
		const { betting, words } = game;
		const tool = (/** @type {"undo" | "clear" | "double" | "rebet"} */ name) =>
			button(
				{ class: "tool", onclick: () => betting[name]() },
				icon(name),
				html("span", {}, words.say(name)),
			);
		this.undo = tool("undo");
		this.clear = tool("clear");
		this.double = tool("double");
		this.rebet = tool("rebet");
		this.stake = html("b", { class: "stake" });
		this.play = button({
			class: "play",
			// A result can be back before the second half of a double click.
			onclick: (/** @type {MouseEvent} */ event) => event.detail > 1 || game.play(),
		});
		this.element = html(
			"div",
			{ class: "rail" },
			chipTray(game),
			html("div", { class: "tools" }, this.undo, this.clear, this.double, this.rebet),
			html("p", { class: "meter" }, html("span", {}, words.say("total_stake")), this.stake),
			this.play,
		);
	}

	render() {
		const { state, money, words } = this.game;
		const { canBet, draft } = state;
		enable(this.undo, canBet && state.earlierDrafts.length);
		enable(this.clear, canBet && draft.length);
		enable(this.double, canBet && draft.length);
		enable(this.rebet, canBet && state.lastBets.length && !draft.length);
		enable(this.play, canBet);
		write(this.play, words.say(state.mode === "shared" ? "place_bets" : "spin"));
		write(this.stake, money.format(total(state.bets, "stake")));
	}
}

/** @param {Game} game */
function chipTray(game) {
	const { betting, money, words } = game;
	const choices = betting.chips.map((value) => {
		const radio = html("input", {
			type: "radio",
			name: "chip",
			checked: value === betting.chip,
			"aria-label": money.format(value),
			onchange: () => {
				betting.chip = value;
			},
		});
		return html("label", {}, radio, chip(value, game));
	});
	const group = { class: "tray", role: "radiogroup", "aria-label": words.say("chips") };
	return html("div", group, ...choices);
}

/** The box for typing keys. @param {Game} game */
export function keyBox({ betting, words }) {
	const input = html("input", {
		type: "text",
		"aria-label": words.say("type_keys"),
		placeholder: "n:17  sp:16-17=5  fin:7",
		autocomplete: "off",
		autocapitalize: "none",
		spellcheck: "false",
		maxlength: 2000,
	});
	const onsubmit = async (/** @type {Event} */ event) => {
		event.preventDefault();
		const text = input.value;
		if ((await betting.type(text)) && input.value === text) input.value = "";
	};
	return html("form", { class: "keys", onsubmit }, input, html("button", {}, words.say("add")));
}
