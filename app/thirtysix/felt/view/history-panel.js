// The player's spins and rounds, at every table, newest first.

import { button, grid, html } from "../dom.js";
import { pocketBadge } from "./pieces.js";

const ROWS_AT_A_TIME = 25;

/** @param {import("../play/game.js").Game} game */
export function historyPanel(game) {
	const { api, words } = game;
	const { say } = words;
	const journal = api.journal();
	const panel = html("div", { class: "panel history", tabindex: 0 }, say("loading"));
	const headings = /** @type {const} */ (["pocket", "bets", "stake", "net"]).map((h) => say(h));
	/** @type {import("../dom.js").Child[][]} */
	const rows = [];

	async function showMore() {
		const wanted = rows.length + ROWS_AT_A_TIME;
		try {
			while (rows.length < wanted) {
				const { value: entry, done } = await journal.next();
				if (done) break;
				if (entry.type === "spin" || entry.type === "round") rows.push(row(entry, game));
			}
		} catch (error) {
			panel.replaceChildren(game.report(error));
			return;
		}
		panel.replaceChildren(rows.length ? grid(headings, rows) : say("no_history"));
		if (rows.length >= wanted) panel.append(button({ onclick: showMore }, say("more")));
	}
	showMore();
	return panel;
}

/** @param {Spin | RoundEntry} entry @param {import("../play/game.js").Game} game */
function row(entry, { words, money, betting }) {
	const bets = entry.type === "spin" ? entry.bets : entry.slips.flatMap((slip) => slip.bets);
	const lines = [...bets, ...entry.released].map(({ key, stake, payout }) => {
		const returned = payout ? ` → ${money.format(payout)}` : "";
		return html("li", {}, `${betting.nameOf(key)} · ${money.format(stake)}${returned}`);
	});
	const where = entry.type === "round" ? ` · ${words.say("round", { round: entry.round })}` : "";
	const summary = `${words.time(entry.created_at)} · ${entry.table}${where}`;
	const net = entry.payout - entry.stake;
	return [
		pocketBadge(entry.pocket, words),
		html("details", {}, html("summary", {}, summary), html("ul", {}, ...lines)),
		money.format(entry.stake),
		html("span", { class: net > 0 && "good" }, money.change(net)),
	];
}
