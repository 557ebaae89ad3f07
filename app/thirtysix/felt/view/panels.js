// The dialog, and the panels that open in it. Each is fetched when it is first asked for.

import { button, html } from "../dom.js";
import { importAnew } from "../words.js";
import { icon } from "./pieces.js";

/** @typedef {"history" | "numbers" | "favourites" | "rules" | "limits" | "fairness" | "menu"} PanelName */
/** @typedef {{element: HTMLElement, render?: () => void}} Panel */

export class Panels {
	dialog = html("dialog", { "aria-labelledby": "panel-title" });
	/** @type {(Panel & {name: PanelName}) | null} */
	#shown = null;
	/** @type {Promise<unknown> | null} */
	#styled = null;

	/** @param {import("../play/game.js").Game} game */
	constructor(game) {
		this.game = game;
	}

	/** @param {PanelName} name @param {Element} picture */
	opener(name, picture) {
		const label = this.game.voice.say(name);
		const onclick = () => this.open(name);
		const attributes = { "data-panel": name, "aria-haspopup": "dialog", title: label, onclick };
		return button(attributes, picture, html("span", {}, label));
	}

	/** @param {PanelName} name */
	async open(name) {
		const { dialog, game } = this;
		const loading = Promise.all([importAnew(`./panels/${name}.js`), this.#style()]);
		const [module] = await loading.catch(() => [null]);
		if (!module) return game.state.tell([["try_later"]], "warning");
		if (game.api.signal.aborted) return;
		const { say } = game.voice;
		/** @type {Panel} */
		const panel = module.default(game, this);
		const onclick = () => dialog.close();
		const close = button({ "aria-label": say("close"), onclick }, icon("clear"));
		const head = html(
			"div",
			{ class: "head" },
			html("h2", { id: "panel-title" }, say(name)),
			close,
		);
		// The page's own controls are slotted in, and one of them may be what asked for this.
		const slotted = dialog.open && name === this.#shown?.name && document.activeElement;
		this.#shown = { ...panel, name };
		panel.render?.();
		dialog.replaceChildren(head, panel.element);
		if (!dialog.open) dialog.showModal();
		close.focus();
		if (slotted instanceof HTMLElement) slotted.focus();
	}

	/** In another language, or under other terms. */
	redraw() {
		if (this.dialog.open && this.#shown) this.open(this.#shown.name);
	}

	render() {
		if (this.dialog.open) this.#shown?.render?.();
	}

	#style() {
		this.#styled ??= new Promise((onload, reject) => {
			const href = new URL("../styles/panels.css", import.meta.url).href;
			const onerror = () => {
				this.#styled = null;
				reject(new Error("the panels' style sheet did not load"));
			};
			this.dialog.before(html("link", { rel: "stylesheet", href, onload, onerror }));
		});
		return this.#styled;
	}
}
