// What the pointer or the keyboard is on: its numbers lit, and its name, key and payout.

import { total } from "../check/settle.js";
import { html } from "../dom.js";

export class Hint {
	element = html("p", { class: "hint" });
	#key = "";

	/** @param {import("../play/game.js").Game} game @param {(pockets: string[]) => void} light */
	constructor(game, light) {
		this.game = game;
		this.light = light;
	}

	/** The listeners for a button that bets on a key. @param {() => string} key */
	on(key) {
		const show = () => this.#show(key());
		const hide = (/** @type {Event} */ event) => {
			// A finger leaves as soon as it lifts, and its owner has not read the hint yet.
			const lifted = event instanceof PointerEvent && event.pointerType === "touch";
			if (!lifted && this.#key === key()) this.clear();
		};
		return { onpointerenter: show, onfocus: show, onpointerleave: hide, onblur: hide };
	}

	clear() {
		this.#key = "";
		this.element.replaceChildren();
		this.light([]);
	}

	/** @param {string} key */
	async #show(key) {
		const { betting, words } = this.game;
		this.#key = key;
		const info = await betting.lookUp(key).catch(() => null);
		if (!info || this.#key !== key) return;
		const price = info.chips
			? words.say("chip_count", { count: total(info.chips, "count") })
			: words.say("pays", { odds: Number(info.pays) - 1 });
		const parts = [html("b", {}, info.name), html("code", {}, info.key), html("span", {}, price)];
		this.element.replaceChildren(...parts);
		this.light(info.pockets);
	}
}
