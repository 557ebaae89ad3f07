// <thirtysix-felt api="…" table="…" player="…" token="…">: a roulette table on any page.

import { Api, Refused } from "./api.js";
import { html } from "./dom.js";
import { Game, survey } from "./play/game.js";
import { drawTable } from "./view/table.js";
import { Wheel } from "./view/wheel.js";
import { Words } from "./words.js";

const STYLES = ["base", "table", "board", "wheel", "dock", "panels"];

class FeltElement extends HTMLElement {
	static observedAttributes = ["api", "table", "player", "token", "mode", "lang"];

	#stage = html("div", { class: "stage" });
	#visit = new AbortController();
	/** @type {Game | null} */
	#game = null;
	#styled;

	constructor() {
		super();
		const links = STYLES.map((name) => {
			const href = new URL(`styles/${name}.css`, import.meta.url).href;
			return html("link", { rel: "stylesheet", href });
		});
		this.#styled = Promise.all(links.map(loaded));
		this.attachShadow({ mode: "open" }).append(...links, this.#stage);
	}

	connectedCallback() {
		this.#restart();
	}

	disconnectedCallback() {
		this.#visit.abort();
	}

	/** @param {string} name @param {string | null} old @param {string | null} value */
	attributeChangedCallback(name, old, value) {
		if (old === value || !this.isConnected) return;
		const game = this.#game;
		if (name !== "token" || !game) return this.#restart();
		// A fresh token leaves the chips and the wheel as they are.
		game.api.token = value ?? "";
		if (game.state.lockedOut) game.sit();
	}

	/** Read the balance again, as after a deposit. */
	async refresh() {
		const game = this.#game;
		await game?.inTurn(() => game.loadPlayer());
	}

	async #restart() {
		this.#visit.abort();
		this.#game = null;
		this.#visit = new AbortController();
		const { signal } = this.#visit;
		const pageLanguage = this.closest("[lang]")?.getAttribute("lang") ?? "";
		// By the time that these are in, attributes that were set together have all arrived.
		const [words] = await Promise.all([
			Words.load([pageLanguage, ...navigator.languages]),
			this.#styled,
		]);
		if (signal.aborted) return;
		this.#stage.lang = words.language;
		try {
			await this.#open(words, signal);
		} catch (error) {
			if (signal.aborted) return;
			if (!(error instanceof Refused)) reportError(error);
			this.#say(error instanceof Refused ? words.refusal(error.problem) : words.say("broken"));
		}
	}

	/** @param {Words} words @param {AbortSignal} signal */
	async #open(words, signal) {
		const attribute = (/** @type {string} */ name) => this.getAttribute(name) ?? "";
		const address = this.getAttribute("api") ?? new URL("..", import.meta.url);
		const base = new URL(address || "/", document.baseURI).href.replace(/\/+$/, "");
		const [table, player] = [attribute("table") || "european", attribute("player")];
		const settings = { base, table, player, token: attribute("token"), language: words.language };
		const api = new Api(settings, signal);
		api.onConnection = (up) => up || this.#say(words.say("unreachable", { address: base }));
		this.#say(words.say("loading"));

		const found = await survey(api);
		signal.throwIfAborted();
		const emit = (/** @type {string} */ type, /** @type {unknown} */ detail) => {
			this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
		};
		const wheel = new Wheel(found.table.wheel_order);
		this.#game = new Game({ api, words, playerId: player, emit }, found, wheel);
		this.#stage.replaceChildren(drawTable(this.#game));
		await this.#game.sit(attribute("mode") === "shared" || !player ? "shared" : "private");
	}

	/** @param {string} text */
	#say(text) {
		if (this.#stage.textContent === text) return;
		this.#stage.replaceChildren(html("p", { class: "closed", role: "status" }, text));
	}
}

/** @param {HTMLLinkElement} link */
function loaded(link) {
	return new Promise((resolve) => {
		link.addEventListener("load", resolve);
		link.addEventListener("error", resolve);
	});
}

if (!customElements.get("thirtysix-felt")) customElements.define("thirtysix-felt", FeltElement);
