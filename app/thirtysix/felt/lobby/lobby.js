// The service's own page: it finds a player, and seats them at a felt.

import { button, html } from "../dom.js";
import { Memory } from "../memory.js";
import { LANGUAGES, Words } from "../words.js";
import "../felt.js";

/** @typedef {{id: string, token: string}} Guest */

const demo = document.body.dataset.money === "play";
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const preferences = new Memory("lobby");
// A token for real money is forgotten with the tab.
const guests = new Memory("guests", demo ? "localStorage" : "sessionStorage");

/** @param {string} path @param {RequestInit} [request] */
async function ask(path, request) {
	const response = await fetch(path, request);
	if (!response.ok) throw new Error(`${path} gave ${response.status}`);
	return response.json();
}

/** This browser's play-money player in a currency. @param {string} currency @returns {Promise<Guest>} */
async function demoGuest(currency) {
	/** @type {Guest | null} */
	const known = guests.recall(currency);
	if (known) {
		const headers = { Authorization: `Bearer ${known.token}` };
		// The token may have expired, or be from a demo whose data is gone.
		if ((await fetch(`v1/players/${known.id}`, { headers })).status !== 401) return known;
	}
	const { id, token } = await ask("v1/demo/players", {
		method: "POST",
		headers: { "Content-Type": "application/json" },
		body: JSON.stringify({ currency }),
	});
	guests.keep(currency, { id, token });
	return { id, token };
}

/** @param {string} label @param {[string, string][]} options @param {string} chosen @param {(value: string) => void} choose */
function chooser(label, options, chosen, choose) {
	const select = html(
		"select",
		{ "aria-label": label, onchange: () => choose(select.value) },
		...options.map(([value, text]) => html("option", { value, selected: value === chosen }, text)),
	);
	return select;
}

/** @param {Words} words */
function languageChooser({ say, language }) {
	return chooser(say("language"), Object.entries(LANGUAGES), language, (code) => {
		preferences.keep("language", code);
		show();
	});
}

/** @param {Words} words @param {string} [complaint] */
function signIn(words, complaint) {
	const { say } = words;
	const player = html("input", { required: true, autocomplete: "off", autocapitalize: "none" });
	const token = html("input", { required: true, autocomplete: "off", type: "password" });
	const onsubmit = (/** @type {Event} */ event) => {
		event.preventDefault();
		guests.keep("guest", { id: player.value.trim(), token: token.value.trim() });
		show();
	};
	return html(
		"form",
		{ class: "door", onsubmit },
		html("p", { class: "brand" }, "thirtysix"),
		html("p", { role: complaint && "alert" }, complaint ?? say("sign_in_intro")),
		html("label", {}, say("player"), player),
		html("label", {}, say("token"), token),
		html("button", {}, say("sign_in")),
		html(
			"nav",
			{},
			html("a", { href: "verifier.html" }, say("verifier")),
			html("a", { href: "docs" }, say("api_docs")),
			languageChooser(words),
		),
	);
}

/** @param {Words} words */
async function seat(words) {
	const { say } = words;
	/** @type {Page<Table>} */
	const { items: tables } = await ask("v1/tables");
	const table = tables.find(({ id }) => `#${id}` === location.hash) ?? tables[0];
	const name = demo ? table.currency : "guest";
	/** @type {Guest | null} */
	const guest = demo ? await demoGuest(name) : guests.recall(name);
	if (!guest) return signIn(words);

	const felt = document.createElement("thirtysix-felt");
	const attributes = { table: table.id, player: guest.id, token: guest.token, lang: words.locale };
	for (const [attribute, value] of Object.entries(attributes)) felt.setAttribute(attribute, value);
	const leave = (/** @type {string | undefined} */ complaint) => {
		guests.keep(name, null);
		if (demo) show();
		else main.replaceChildren(signIn(words, complaint));
	};
	felt.addEventListener("thirtysix-refused", (event) => {
		const { detail: problem } = /** @type {CustomEvent<Problem>} */ (event);
		if (!demo && [401, 403].includes(problem.status)) leave(words.refusal(problem));
	});
	const ids = tables.map(({ id }) => /** @type {[string, string]} */ ([id, id]));
	const tableChooser = chooser(say("table"), ids, table.id, (id) => location.assign(`#${id}`));
	const exit = button({ onclick: () => leave(undefined) }, say(demo ? "new_player" : "sign_out"));
	felt.append(
		html("div", { slot: "title" }, html("span", { class: "brand" }, "thirtysix"), tableChooser),
		html("div", { slot: "settings" }, languageChooser(words), exit),
	);
	return felt;
}

async function show() {
	const words = await Words.load([preferences.recall("language") ?? "", ...navigator.languages]);
	document.documentElement.lang = words.language;
	try {
		main.replaceChildren(await seat(words));
	} catch {
		const text = words.say("unreachable", { address: location.host });
		main.replaceChildren(html("p", { class: "door", role: "alert" }, text));
		setTimeout(show, 3000);
	}
}

addEventListener("hashchange", show);
show();
