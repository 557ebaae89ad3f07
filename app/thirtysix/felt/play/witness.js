// Checking each reply as it comes: that the house signed it, that it is what was asked for, and
// that it adds up. A private spin's pocket can be checked only once its seed is revealed.

import { same, sha256 } from "../check/bytes.js";
import { draw } from "../check/draw.js";
import { isPocket } from "../check/examine.js";
import { insist, openReceipt } from "../check/receipts.js";
import { settle, total } from "../check/settle.js";

const KEPT_RECEIPTS = 20;

export class Witness {
	/**
	 * @param {import("./game.js").Game} game
	 * @param {import("../check/receipts.js").Keyring | null} keyring null where nothing can be checked
	 */
	constructor(game, keyring) {
		this.game = game;
		this.keyring = keyring;
	}

	/** The latest receipts. A proof without them is a rewritten history. @returns {string[]} */
	get kept() {
		return this.game.memory.recall("receipts") ?? [];
	}

	/** @param {Spin} spin @param {Wager} wager */
	spin(spin, { body, rules, fairness }) {
		return this.#check(spin, "spin", async () => {
			insist(same(drawOf(spin.fairness), drawOf(fairness)), "seed");
			insist(spin.table === body.table && same(spin.rules, rules), "terms");
			insist(same(stakesOf(spin.bets), body.bets), "terms");
			insist(isPocket(spin.pocket, rules.wheel), "pocket");
			const due = settle(body.bets, spin.pocket, rules, spin.released);
			insist(same([due.bets, due.released], [spin.bets, spin.released]), "payout");
			insist(spin.payout === due.payout && spin.change === due.payout - due.stake, "payout");
		});
	}

	/** @param {Rotation} rotation @param {Seed} before @param {string} clientSeed */
	rotation(rotation, before, clientSeed) {
		return this.#check(rotation, "rotation", async () => {
			insist((await sha256(rotation.revealed.server_seed)) === before.commitment, "seed");
			insist(rotation.seed.commitment === before.next_commitment, "seed");
			insist(rotation.seed.client_seed === clientSeed, "seed");
		});
	}

	/** @param {Slip} slip @param {Wager} wager */
	slip(slip, { body, rules, fairness }) {
		return this.#check(slip, "slip", async () => {
			const asked = [body.table, body.round, body.bets, rules];
			insist(same([slip.table, slip.round, slip.bets, slip.rules], asked), "terms");
			insist(same(drawOf(slip.fairness), drawOf(fairness)), "seed");
			insist(slip.change === -total(body.bets, "stake"), "payout");
		});
	}

	/** @param {Slip} cancelled @param {Slip} slip */
	cancellation(cancelled, slip) {
		return this.#check(cancelled, "cancellation", async () => {
			insist(cancelled.id === slip.id && cancelled.change === slip.stake, "payout");
		});
	}

	/** @param {Refund} refund @param {Slip[]} slips */
	refund(refund, slips) {
		return this.#check(refund, "refund", async () => {
			insist(refund.change >= total(slips, "stake"), "payout");
		});
	}

	/** A round reveals its seed, so its pocket is checked at once. @param {Round} round @param {RoundTerms} promised */
	async round({ fairness: { server_seed = "" }, pocket }, { fairness, rules }) {
		if (!this.keyring) return;
		insist((await sha256(server_seed)) === fairness.commitment, "seed");
		insist((await draw(server_seed, fairness, rules.wheel)).pocket === pocket, "pocket");
	}

	/** @param {RoundEntry} entry @param {Round} round @param {Slip[]} slips */
	settlement(entry, round, slips) {
		return this.#check(entry, "round", async () => {
			const { pocket, released } = entry;
			insist(pocket === round.pocket, "pocket");
			for (const slip of slips) {
				const settled = entry.slips.find(({ id }) => id === slip.id);
				insist(same(settled?.bets, settle(slip.bets, pocket, slip.rules).bets), "payout");
			}
			const bets = entry.slips.flatMap((slip) => slip.bets);
			const { payout } = settle(bets, pocket, entry.rules, released);
			insist(entry.payout === payout && entry.change === payout, "payout");
		});
	}

	/** @param {Entry} reply @param {Entry["type"]} type @param {() => Promise<void>} checkContent */
	async #check(reply, type, checkContent) {
		if (!this.keyring) return;
		const { memory, state, playerId } = this.game;
		const { receipt, ...shown } = reply;
		const signed = await openReceipt(receipt, this.keyring).catch(() => null);
		insist(signed, "signature");
		insist(same(signed, shown), "altered");
		// Kept before the content is checked: a signed lie is the evidence.
		memory.keep("receipts", [...new Set([...this.kept, receipt])].slice(-KEPT_RECEIPTS));
		insist(reply.type === type && reply.player === playerId, "terms");
		await checkContent();
		state.update({ receiptsChecked: state.receiptsChecked + 1 });
	}
}

/** All that fixes a pocket. @param {Fairness} fairness */
const drawOf = ({ scheme, commitment, client_seed, nonce }) => [
	scheme,
	commitment,
	client_seed,
	nonce,
];

/** @param {Bet[]} bets */
const stakesOf = (bets) => bets.map(({ key, stake }) => ({ key, stake }));
