// The log of what staff and commands changed.

import { h } from "../dom.js";
import { money } from "../money.js";
import { period, when } from "../time.js";
import { card, field, filters, pagedGrid, playerLink, titleBar } from "../widgets.js";

const AMOUNTS = /^(amount|balance|daily_loss|daily_stake|min_stake|max_total|max_payout)$/;

function changes({ before, after }, playersCurrency) {
	const shown = (side, name) => {
		const [value, currency] = [side[name], side.currency ?? playersCurrency];
		if (value == null) return "none";
		if (AMOUNTS.test(name)) return currency ? money(value, currency) : `${value} minor units`;
		return typeof value === "object" ? JSON.stringify(value) : String(value);
	};
	const line = (name) => {
		const sides = [before, after].filter((side) => side && name in side);
		const values = sides.map((side) => shown(side, name));
		if (values[0] === values[1] || ["none", "{}"].includes(values.join())) return null;
		return h("small", {}, `${name.replaceAll("_", " ")}: ${values.join(" → ")}`);
	};
	return Object.keys({ ...before, ...after }).map(line);
}

/** With `currency`, they are for one player's page. */
export const actionColumns = (currency) => [
	["Time", (action) => when(action.at)],
	["By", (action) => action.by],
	["Action", (action) => action.action.replaceAll("_", " ")],
	...(currency
		? []
		: [["On", (action) => (action.player ? playerLink(action.player) : action.table)]]),
	["Details", (action) => [action.reason, changes(action, currency)], "text"],
];

export async function actionsPage({ by = "", player = "", action = "", first = "", last = "" }) {
	const name = action.toLowerCase().replaceAll(" ", "_");
	const query = { by, player, action: name, ...period(first, last) };
	return [
		titleBar(
			"Action log",
			"Every change that a player did not make, written in the change's own commit.",
		),
		card(
			null,
			null,
			filters(
				"Filter",
				field("By", "by", { value: by }),
				field("Player id", "player", { value: player }),
				field("Action", "action", { value: action }),
				field("From", "first", { value: first, type: "date" }),
				field("Through", "last", { value: last, type: "date" }),
			),
			await pagedGrid("Actions", actionColumns(null), "actions", query, "No action fits."),
		),
	];
}
