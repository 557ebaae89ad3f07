// The whole table, put together and kept in step with the game's state.

import { button, html } from "../dom.js";
import { Board } from "./board.js";
import { Dock, keyBox } from "./dock.js";
import { Hint } from "./hint.js";
import { icon, pocketBadge } from "./pieces.js";
import { Racetrack } from "./racetrack.js";
import { RoundClock } from "./round-clock.js";
import { placard } from "./rules-panel.js";
import { TopBar } from "./top-bar.js";

/** @typedef {import("../play/game.js").Game} Game */

/** @param {Game} game */
export function drawTable(game) {
	const { state, words, wheel } = game;
	const hint = new Hint(game, (pockets) => {
		board.light(pockets);
		racetrack.light(pockets);
	});
	/** @type {Board} */
	const board = new Board(game, (key) => hint.on(() => key));
	/** @type {Racetrack} */
	const racetrack = new Racetrack(game, (key) => hint.on(key));
	const [topBar, dock, clock] = [new TopBar(game), new Dock(game), new RoundClock(game)];
	const alarm = html("p", { class: "alarm", role: "alert" });
	const notice = html("p", { class: "notice", role: "status" });
	const recent = html("ol", { class: "recent", "aria-label": words.say("recent") });
	const called = html("div", { class: "called" });
	const offBoard = html("div", { class: "off-board" });
	wheel.element.append(called);

	// Where there is room for only one of the layout and the racetrack, this swaps them.
	const flip = button(
		{
			class: "flip",
			"aria-label": words.say("racetrack"),
			"aria-pressed": "false",
			onclick: () => flip.setAttribute("aria-pressed", String(table.classList.toggle("flipped"))),
		},
		icon("racetrack"),
	);
	const caveat = game.cannotCheck && words.say(`cannot_check.${game.cannotCheck}`);
	const cloth = html(
		"div",
		{ class: "cloth" },
		html("div", { class: "marquee" }, recent, flip),
		html("div", { class: "wheel-well" }, wheel.element),
		board.element,
		racetrack.element,
		clock.element,
		placard(game),
		html("div", { class: "typed" }, keyBox(game), offBoard),
	);
	/** @type {HTMLElement} */
	const table = html(
		"div",
		{ class: "table" },
		topBar.element,
		alarm,
		caveat && html("p", { class: "caveat" }, caveat),
		cloth,
		html(
			"div",
			{ class: "dock" },
			html("div", { class: "talk" }, notice, hint.element),
			dock.element,
		),
	);

	const redraw = whenChanged();
	state.onChange = () => {
		for (const part of [topBar, board, dock, clock]) part.render();
		table.dataset.busy = String(state.busy);
		if (wheel.turning) hint.clear();
		const { failure, outcome, connected } = state;
		const said = connected ? state.notice : { text: words.say("reconnecting"), tone: "warning" };
		const elsewhere = state.bets.filter(({ key }) => !board.has(key));
		notice.dataset.tone = said.tone;
		redraw(notice, said.text, () => noticeParts(said.text, game));
		redraw(alarm, failure, () => (failure ? [icon("failed"), failure] : []));
		redraw(called, outcome?.pocket, () => (outcome ? [pocketBadge(outcome.pocket, words)] : []));
		redraw(recent, state.recent, () =>
			state.recent.map((p) => html("li", {}, pocketBadge(p, words))),
		);
		redraw(offBoard, elsewhere, () => elsewhere.map((bet) => offBoardTag(bet, game)));
	};
	state.onChange();
	return table;
}

/** Redraws a node only when its subject changes, so that a live region speaks only of news. */
function whenChanged() {
	const drawn = new Map();
	/** @param {Element} node @param {unknown} subject @param {() => (Node | string)[]} draw */
	return (node, subject, draw) => {
		if (drawn.get(node) !== JSON.stringify(subject)) node.replaceChildren(...draw());
		drawn.set(node, JSON.stringify(subject));
	};
}

/** A result is read out with the balance, which the eye finds elsewhere. @param {string} text @param {Game} game */
function noticeParts(text, { state: { outcome, player }, words, money }) {
	if (!text || !outcome || !player) return text ? [text] : [];
	const balance = ` ${words.say("balance")} ${money.format(player.balance)}`;
	return [text, html("span", { class: "spoken" }, balance)];
}

/** A typed key like sp:1-36 has no spot for its chips. @param {Bet} bet @param {Game} game */
function offBoardTag({ key, stake }, { betting, money, words }) {
	const text = `${key} · ${money.format(stake)}`;
	const label = words.say("remove", { bet: text });
	return button({ "aria-label": label, onclick: () => betting.remove(key) }, text, icon("clear"));
}
