// What the verifier shows of a proof file.

import { button, grid, html } from "./element.js";
import { banner } from "./one-spin.js";

/** @typedef {import("../../../app/thirtysix/felt/check/proof.js").ProofReport} Report */

const DRAWS_AT_A_TIME = 50;

/** Each step, with the reasons for which it can fail. */
const PROOF_STEPS = {
	"Each line is a receipt that can be read.": ["malformed", "unsupported"],
	"Each receipt is signed with the house's key.": ["signature", "unknown_key"],
	"The entries are one player's, in order, each holding the hash of the last.": [
		"player",
		"sequence",
		"link",
	],
	"Each seed is the one committed, and no nonce is skipped.": [
		"commitment",
		"next_commitment",
		"weak_seed",
		"client_seed",
		"nonce",
	],
	"Each revealed seed gives the pockets that were paid.": ["pocket"],
	"Each round is a link of its chain, and kept its terms.": [
		"round_chain",
		"round_terms",
		"round_closed",
	],
	"Each payout, slip, held stake and balance follows the rules.": [
		"payout",
		"slip",
		"held",
		"balance",
	],
	"The file is whole, and holds any receipts that you kept.": ["cut", "kept_receipt"],
};

/** What a reader should weigh, by its name in the tally. */
const CAUTIONS = {
	unrevealed: "Spins that wait for their seed to be revealed",
	house_seeded: "Results on a seed or salt that the house chose, and could have hand-picked",
	operator_salted: "Rounds on the operator's salt, whose source you can look up",
	open_slips: "Slips not yet settled",
	refunds: "Refunds given in place of a result",
	reseeds: "Reseeds by the house, each dropping a seed that it had promised",
	rule_changes: "Changes of rules at a table",
};

/**
 * @param {Report} report @param {boolean} keysGiven
 * @param {(draw: Report["draws"][number]) => void} showSteps
 */
export function explainProof(report, keysGiven, showSteps) {
	const { failure, created, balance, tally, kids, draws } = report;
	const steps = Object.entries(PROOF_STEPS).map(([step, reasons]) => {
		if (!failure) return html("li", {}, html("span", { class: "good" }, "✓ "), step);
		const failed = reasons.includes(failure.reason);
		return html("li", { class: failed ? "bad" : "aside" }, failed ? "✗ " : "Not finished: ", step);
	});
	const origin = keysGiven
		? "as you gave them"
		: "from the file itself, so anyone could have made it";
	const notes = [`Keys, ${origin}: ${kids.join(", ")}`];
	if (created && !failure) {
		const money = `${created.currency}${created.demo ? ", play money" : ""}`;
		notes.unshift(`Player ${created.player}, with a balance of ${balance} minor units of ${money}`);
		for (const [name, count] of Object.entries(tally)) {
			const caution = CAUTIONS[/** @type {keyof CAUTIONS} */ (name)];
			if (caution && count) notes.push(`${caution}: ${count}`);
		}
	}
	return [
		judgeProof(report),
		html("ol", {}, ...steps),
		html("ul", {}, ...notes.map((note) => html("li", {}, note))),
		...(draws.length && !failure ? [listDraws(draws, showSteps)] : []),
	];
}

/** @param {Report} report */
function judgeProof({ failure, tally }) {
	if (failure) {
		return banner(
			"bad",
			`✗ Not valid at entry ${failure.seq} (${failure.reason}): ${failure.detail}.`,
		);
	}
	const counts = `Entries: ${tally.entries}. Spins and rounds drawn again: ${tally.verified}.`;
	if (!tally.unrevealed) return banner("good", `✓ Valid. ${counts}`);
	return banner(
		"plain",
		`Valid so far. ${counts} Not verified until revealed: ${tally.unrevealed}.`,
	);
}

/** Newest first. @param {Report["draws"]} draws @param {(draw: Report["draws"][number]) => void} showSteps */
function listDraws(draws, showSteps) {
	const list = html("div", { class: "result", "aria-live": "off" });
	const show = (/** @type {number} */ count) => {
		const rows = draws
			.slice(-count)
			.reverse()
			.map((drawn) => [
				...[drawn.seq, drawn.table, drawn.fairness.nonce, drawn.pocket].map(String),
				button("Show", () => showSteps(drawn)),
			]);
		list.replaceChildren(grid(["Entry", "Table", "Nonce", "Pocket", "Steps"], rows));
		if (count < draws.length) list.append(button("Show more", () => show(2 * count)));
	};
	show(DRAWS_AT_A_TIME);
	return list;
}
