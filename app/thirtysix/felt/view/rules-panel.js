// The table's rules and limits: in brief on the cloth, and in full in a panel.

import { facts, grid, html } from "../dom.js";

/** @typedef {import("../play/game.js").Game} Game */

/** @param {Game} game */
export function placard({ state: { table }, words: { say }, money }) {
	const { min_stake, max_total } = table.limits;
	const limits = say("placard", { least: money.format(min_stake), most: money.format(max_total) });
	const { wheel, zero_rule } = table.rules;
	const house = say(wheel) + (zero_rule === "none" ? "" : ` · ${say(zero_rule)}`);
	return html("p", { class: "placard" }, html("b", {}, house), html("span", {}, limits));
}

/** @param {Game} game */
export function rulesPanel({ state, spots, words, money }) {
	const { say } = words;
	const { limits, rules } = state.terms;
	const percent = new Intl.NumberFormat(words.locale, {
		style: "percent",
		minimumFractionDigits: 2,
	});
	const amounts = { ...limits, ...state.player?.limits };
	/** @type {[string, string][]} */
	const limitRows = [];
	for (const name of /** @type {const} */ ([
		"min_stake",
		"max_total",
		"max_payout",
		"daily_stake",
		"daily_loss",
	])) {
		const amount = amounts[name];
		if (amount != null) limitRows.push([say(name), money.format(amount)]);
	}
	const oneOfEachKind = new Map(spots.map((spot) => [spot.kind, spot]));
	const odds = [...oneOfEachKind.values()].map(({ kind, name, key, pays, rtp }) => [
		html("span", {}, name, html("code", {}, key)),
		`${Number(pays) - 1}:1`,
		percent.format(rtp),
		money.format(limits.max_stake[kind] ?? limits.max_total),
	]);
	return html(
		"div",
		{ class: "panel", tabindex: 0 },
		html("p", {}, html("b", {}, `${say(rules.wheel)}. `), say(`rule.${rules.zero_rule}`)),
		facts(limitRows),
		grid([say("bet"), say("odds"), say("rtp"), say("max_stake")], odds),
		html("p", {}, say("keyboard")),
		html("p", {}, say("typing")),
		html("slot", { name: "settings" }),
	);
}
