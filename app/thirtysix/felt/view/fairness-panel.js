// The commitments, and the player's whole history checked again in this browser.

import { Refused } from "../api.js";
import { randomHex } from "../check/bytes.js";
import { checkProof } from "../check/proof.js";
import { Discrepancy } from "../check/receipts.js";
import { button, enable, facts, grid, html } from "../dom.js";
import { icon, pocketBadge } from "./pieces.js";

/** @typedef {import("../play/game.js").Game} Game */

const DRAWS_SHOWN = 100;

/** @param {Game} game */
export function fairnessPanel(game) {
	const { api, state, cannotCheck } = game;
	const { say } = game.words;
	const summary = html("div", { class: "stack" });
	const findings = html("div", { class: "stack", "aria-live": "polite" });
	const input = html("input", { value: randomHex(), maxlength: 64, spellcheck: "false" });
	const reveal = html("button", { class: "primary" }, say("reveal"));
	const drawSummary = () => {
		const sofar = say("receipts_checked", { count: state.receiptsChecked });
		const trouble = state.failure || (cannotCheck && say(`cannot_check.${cannotCheck}`));
		summary.replaceChildren(verdict(!trouble, trouble || sofar), commitments(game));
	};
	/** @param {() => Promise<Node[] | undefined>} task */
	const attempt = (task) =>
		game.inTurn(async () => {
			try {
				findings.replaceChildren(...((await task()) ?? findings.children));
			} catch (error) {
				findings.replaceChildren(verdict(false, game.report(error)));
			}
			drawSummary();
		});

	const onsubmit = async (/** @type {Event} */ event) => {
		event.preventDefault();
		if (reveal.ariaDisabled === "true") return;
		enable(reveal, false);
		findings.replaceChildren(html("p", {}, say("loading")));
		await attempt(() => audit(game, input.value.trim()));
		input.value = randomHex();
		enable(reveal, true);
	};
	const download = async () => {
		const href = URL.createObjectURL(await api.proof());
		html("a", { href, download: `proof-${game.playerId}.jsonl` }).click();
		setTimeout(() => URL.revokeObjectURL(href), 60_000);
		return undefined;
	};

	drawSummary();
	return html(
		"div",
		{ class: "panel" },
		html("p", {}, say("fairness_intro")),
		summary,
		html("form", { class: "actions", onsubmit }, html("label", {}, say("new_seed"), input), reveal),
		findings,
		html(
			"div",
			{ class: "actions" },
			button({ onclick: () => attempt(download) }, say("download")),
			html("a", { href: `${api.base}/verifier.html`, target: "_blank" }, say("verifier")),
		),
		html("p", { class: "aside" }, say("fairness_limit")),
	);
}

/** Reveal the seed, then check the whole proof. @param {Game} game @param {string} clientSeed */
async function audit(game, clientSeed) {
	const { api, state, witness, words } = game;
	const { say } = words;
	if (!/^\P{Cc}+$/u.test(clientSeed)) throw new Refused({ code: "bad_seed" });
	const { player, serverSeed } = await game.seeds.reveal(clientSeed);
	state.update({ player });
	const revealed = facts([[say("server_seed"), html("code", {}, serverSeed)]]);
	if (!witness.keyring) return [revealed];

	// Taken first: another tab may keep a receipt that is newer than the proof.
	const { keyring, kept } = witness;
	const { failure, tally, draws } = await checkProof(await api.proof(), keyring, kept);
	if (failure) {
		game.report(new Discrepancy("proof"));
		return [revealed, verdict(false, `#${failure.seq} (${failure.reason}): ${failure.detail}`)];
	}
	const chosen = tally.house_seeded ? ` ${say("house_chosen", { count: tally.house_seeded })}` : "";
	const rows = draws
		.slice(-DRAWS_SHOWN)
		.reverse()
		.map(({ table, fairness, pocket, drawn }) => [
			table,
			String(fairness.nonce),
			pocketBadge(pocket, words),
			pocketBadge(drawn, words),
		]);
	const headings = [say("table"), say("nonce"), say("paid_on"), say("recomputed")];
	const holds = verdict(true, say("proof_holds", { count: tally.verified }) + chosen);
	return rows.length ? [revealed, holds, grid(headings, rows)] : [revealed, holds];
}

/** @param {Game} game */
function commitments({ state: { player, round }, words: { say } }) {
	/** @type {[string, unknown][]} */
	const rows = [
		[say("commitment"), player?.seed.commitment],
		[say("next_commitment"), player?.seed.next_commitment],
		[say("client_seed"), player?.seed.client_seed],
		[say("next_nonce"), player?.seed.next_nonce],
	];
	if (round) {
		rows.push(
			[say("round", { round: round.number }), round.fairness.commitment],
			[say("salt"), round.chain.salt],
			[say("salt_source"), round.chain.salt_source],
		);
	}
	return facts(rows.map(([name, value]) => [name, html("code", {}, String(value))]));
}

/** @param {boolean} good @param {string} text */
function verdict(good, text) {
	const attributes = { class: `verdict ${good ? "good" : "bad"}` };
	return html("p", attributes, icon(good ? "checked" : "failed"), text);
}
