// The table's name, the choice of private or shared play, the balance, and the panels.

import { button, enable, html, write } from "../dom.js";
import { fairnessPanel } from "./fairness-panel.js";
import { historyPanel } from "./history-panel.js";
import { icon } from "./pieces.js";
import { rulesPanel } from "./rules-panel.js";

/** @typedef {import("../play/game.js").Game} Game */

export class TopBar {
	/** @param {Game} game */
	constructor(game) {
		this.game = game;
		const { state, words } = game;
		this.dialog = html("dialog", { "aria-labelledby": "panel-title" });
		this.balance = html("b", { class: "balance" });
		this.shield = html("span", { class: "shield" });
		this.history = this.#opener("history", icon("history"), historyPanel);
		this.fairness = this.#opener("fairness", this.shield, fairnessPanel);
		this.modes = /** @type {Mode[]} */ (["private", "shared"]).map((mode) =>
			button({ "data-mode": mode, onclick: () => game.switchTo(mode) }, words.say(mode)),
		);
		this.element = html(
			"div",
			{ class: "top-bar" },
			html("div", { class: "name" }, html("slot", { name: "title" }, state.table.id)),
			html(
				"div",
				{ class: "modes", role: "group", "aria-label": words.say("mode") },
				...this.modes,
			),
			html("p", { class: "meter" }, html("span", {}, words.say("balance")), this.balance),
			html(
				"div",
				{ class: "openers" },
				this.history,
				this.#opener("rules", icon("rules"), rulesPanel),
				this.fairness,
			),
			this.dialog,
		);
	}

	render() {
		const { state, money, cannotCheck } = this.game;
		const { player, table } = state;
		const inCurrency = player?.currency === table.currency;
		write(this.balance, inCurrency ? money.format(player.balance) : "–");
		const trust = state.failure ? "failed" : cannotCheck ? "unchecked" : "checked";
		if (this.shield.dataset.trust !== trust) this.shield.replaceChildren(icon(trust));
		this.shield.dataset.trust = trust;
		// Either panel would give away a result that the wheel has not reached.
		enable(this.history, state.canBet);
		enable(this.fairness, state.canBet);
		for (const choice of this.modes) {
			choice.setAttribute("aria-pressed", String(choice.dataset.mode === state.mode));
			// Leaving a round with a slip in it would hide its result.
			enable(choice, state.canBet && !state.slips.length);
		}
	}

	/** @param {"history" | "rules" | "fairness"} name @param {Element} picture @param {(game: Game) => Element} draw */
	#opener(name, picture, draw) {
		const { dialog, game } = this;
		const { say } = game.words;
		const onclick = () => {
			const close = { "aria-label": say("close"), onclick: () => dialog.close() };
			const title = html("h2", { id: "panel-title" }, say(name));
			const head = html("div", { class: "head" }, title, button(close, icon("clear")));
			dialog.replaceChildren(head, draw(game));
			dialog.showModal();
		};
		return button({ "aria-haspopup": "dialog", onclick }, picture, html("span", {}, say(name)));
	}
}
