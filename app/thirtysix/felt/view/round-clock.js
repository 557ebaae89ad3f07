// A shared round's number and countdown.

import { button, enable, html, write } from "../dom.js";

const TICK_MS = 200;
const WARNING_SECONDS = 5;

export class RoundClock {
	#warnedOf = 0;

	/** @param {import("../play/game.js").Game} game */
	constructor(game) {
		this.game = game;
		this.title = html("b");
		this.time = html("span", { role: "timer" });
		// A timer is not read out, so a screen reader gets one warning in each round.
		this.warning = html("span", { class: "spoken", "aria-live": "polite" });
		this.takeBack = button({ onclick: () => game.takeBack() }, game.words.say("take_back"));
		const parts = [this.title, this.time, this.warning, this.takeBack];
		this.element = html("div", { class: "clock" }, ...parts);
		const ticking = setInterval(() => game.state.round && this.render(), TICK_MS);
		game.api.signal.addEventListener("abort", () => clearInterval(ticking));
	}

	render() {
		const { api, state, words } = this.game;
		const { round } = state;
		this.element.hidden = !round;
		if (!round) return;
		const left = round.closes_at ? (Date.parse(round.closes_at) - api.now()) / 1000 : Infinity;
		const over = left <= 0 || round.status !== "open" || this.game.wheel.turning;
		const waiting = state.table.betting_seconds ? "clock_waits" : "dealer_spins";
		const phrase = over ? "no_more_bets" : round.closes_at ? "closes_in" : waiting;
		const text = words.say(phrase, { seconds: Math.ceil(left) });
		const share = over ? 0 : Math.min(left / state.table.betting_seconds, 1);

		write(this.title, words.say("round", { round: round.number }));
		write(this.time, text);
		this.element.style.setProperty("--left", share.toFixed(3));
		this.element.classList.toggle("closing", left <= WARNING_SECONDS);
		this.takeBack.hidden = !state.slips.length;
		enable(this.takeBack, state.canBet && !over);
		if (!over && left <= WARNING_SECONDS && this.#warnedOf !== round.number) {
			this.#warnedOf = round.number;
			this.warning.textContent = `${this.title.textContent}: ${text}`;
		}
	}
}
