// Small things that appear all over the table: chips, numbers and icons.

import { colorOf } from "../check/settle.js";
import { html, svg } from "../dom.js";

const ICONS = {
	undo: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
	clear: "M6 6l12 12M18 6 6 18",
	double: "M3 10l6 7M9 10l-6 7M13 9.5a3.5 3.5 0 1 1 6 2.5l-6 5.5h8",
	rebet: "M20 12a8 8 0 1 1-2.6-5.9M19 2v5h-5",
	history: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7v5l3 2",
	rules: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 11v6M12 7.5v.01",
	racetrack: "M8 6h8a6 6 0 0 1 0 12H8A6 6 0 0 1 8 6M8 12h8",
	checked: "M12 3 4 6v6c0 4 3 8 8 9 5-1 8-5 8-9V6zM8.5 12l2.5 2.5 4.5-5",
	failed: "M12 3 2 20h20zM12 10v5M12 17.5v.01",
	unchecked: "M12 3 4 6v6c0 4 3 8 8 9 5-1 8-5 8-9V6zM9 12h6",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
	const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
	return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

/** A stack, in the colour of the largest chip in it. @param {number} amount @param {import("../play/game.js").Game} game */
export function chip(amount, { betting, money }) {
	const rank = Math.max(
		betting.chips.findLastIndex((value) => value <= amount),
		0,
	);
	const face = money.face(amount);
	const stacked = amount > betting.chips[rank] ? " stacked" : "";
	return html("span", { class: `chip rank-${rank}${stacked}`, "--digits": face.length }, face);
}

/** Its shape tells the colour too: red is round, black is square. @param {string} pocket @param {import("../words.js").Words} words */
export function pocketBadge(pocket, words) {
	const color = colorOf(pocket);
	const spoken = html("span", { class: "spoken" }, ` ${words.say(color)}`);
	return html("span", { class: `pocket ${color}` }, pocket, spoken);
}
