// One player's history, replayed from their receipts.

import { same } from "./bytes.js";
import { draw } from "./draw.js";
import { checkReveal } from "./examine.js";
import { Discrepancy, expect, insist } from "./receipts.js";
import { TableStakes } from "./stakes.js";

/** @typedef {Pick<Spin, "seq" | "table" | "pocket" | "rules" | "fairness">} Claim */

export class Ledger {
	seq = 0;
	/** @type {string | null} */
	prev = null;
	balance = 0;
	/** @type {Created | null} */
	created = null;
	/** Every spin and round that was drawn again, with its server seed. @type {(Claim & {drawn: string})[]} */
	draws = [];
	/** The spins that wait for the active seed's reveal. @type {Claim[]} */
	#claims = [];
	#seed = /** @type {Seed} */ ({});
	/** @type {Map<string, TableStakes>} */
	#tables = new Map();
	/** @type {Map<string, Rules>} */
	#rules = new Map();
	#seen = { house_seeded: 0, operator_salted: 0, refunds: 0, reseeds: 0, rule_changes: 0 };

	/** The counts, named as by `thirtysix verify --json`. */
	get tally() {
		const seats = [...this.#tables.values()].flatMap((table) => [...table.seats.values()]);
		return {
			entries: this.seq,
			verified: this.draws.length,
			unrevealed: this.#claims.length,
			open_slips: seats.reduce((sum, seat) => sum + seat.slips.size, 0),
			...this.#seen,
		};
	}

	/** Take the next entry, or check the end receipt. @param {Entry | End} entry @param {string} hash */
	async add(entry, hash) {
		const [owner, first] = [entry, this.created ?? entry].map((e) => [
			e.player,
			e.currency,
			e.demo,
		]);
		expect("player", "[player, currency, demo]", owner, first);
		if (entry.type === "end") return this.#checkEnd(entry);
		expect("sequence", "the seq", entry.seq, this.seq + 1);
		expect("link", "prev", entry.prev, this.prev);
		const inPlace = (entry.type === "created") === !this.created;
		insist(inPlace, "sequence", "the first entry, and no other, must be of type created");
		await this.#play(entry);
		expect("balance", "the balance", entry.balance, this.balance + entry.change);
		[this.seq, this.prev, this.balance] = [entry.seq, hash, entry.balance];
	}

	/** @param {Entry} entry */
	async #play(entry) {
		switch (entry.type) {
			case "created":
				this.created = entry;
				return this.#activate(entry);
			case "spin":
				return this.#spin(entry);
			case "slip":
				return this.#at(entry).place(entry);
			case "cancellation":
				return this.#at(entry).cancel(entry);
			case "round":
				await this.#at(entry).settle(entry);
				this.#seen[entry.chain.salt_source === "server" ? "house_seeded" : "operator_salted"]++;
				this.draws.push({ ...this.#claim(entry), drawn: entry.pocket });
				return;
			case "refund":
				this.#seen.refunds++;
				return this.#at(entry).refund(entry);
			case "rotation":
			case "reseed":
				return this.#reveal(entry);
		}
	}

	/** @param {Spin} spin */
	#spin(spin) {
		const [used, seed] = [spin.fairness, this.#seed];
		insist(
			spin.stake <= this.balance,
			"balance",
			`the stake is above the balance, ${this.balance}`,
		);
		this.#at(spin).spin(spin);
		expect("commitment", "the commitment", used.commitment, seed.commitment);
		expect("client_seed", "the client seed", used.client_seed, seed.client_seed);
		expect("nonce", "the nonce", used.nonce, this.#claims.length + 1);
		this.#claims.push(this.#claim(spin));
		if (seed.client_seed_source !== "player") this.#seen.house_seeded++;
	}

	/** @param {Rotation} entry */
	async #reveal(entry) {
		const [{ server_seed, commitment, client_seed, spins }, seed] = [entry.revealed, this.#seed];
		expect("commitment", "the old commitment", commitment, seed.commitment);
		expect("client_seed", "the old client seed", client_seed, seed.client_seed);
		expect("nonce", "the count of spins", spins, this.#claims.length);
		await checkReveal(server_seed, commitment);
		for (const claim of this.#claims.splice(0)) {
			const { pocket: drawn } = await draw(server_seed, claim.fairness, claim.rules.wheel);
			if (drawn !== claim.pocket) {
				const detail = `the pocket is ${claim.pocket}, and its seeds give ${drawn}`;
				throw new Discrepancy("pocket", detail, claim.seq);
			}
			this.draws.push({ ...claim, fairness: { ...claim.fairness, server_seed }, drawn });
		}
		// A reseed drops the promised seed. All that follows it counts as the house's choice.
		if (entry.type === "reseed") this.#seen.reseeds++;
		else
			expect("next_commitment", "the new commitment", entry.seed.commitment, seed.next_commitment);
		this.#activate(entry);
	}

	/** @param {Created | Rotation} entry */
	#activate({ type, seed }) {
		expect("nonce", "a new seed's first nonce", seed.next_nonce, 1);
		if (type !== "rotation") {
			expect("client_seed", "the client seed's source", seed.client_seed_source, "server");
		}
		this.#seed = seed;
	}

	/** What a result says of its draw. Its rules are noted too. @param {Spin | RoundEntry} result */
	#claim({ type, seq, table, pocket, rules, fairness }) {
		// Apart by type: a round keeps its rules while private spins move on to new ones.
		const where = `${type} ${table}`;
		if (!same(this.#rules.get(where) ?? rules, rules)) this.#seen.rule_changes++;
		this.#rules.set(where, rules);
		return { seq, table, pocket, rules, fairness };
	}

	/** @param {{table: string}} entry */
	#at({ table }) {
		const stakes = this.#tables.get(table) ?? new TableStakes();
		this.#tables.set(table, stakes);
		return stakes;
	}

	/** @param {End} end */
	#checkEnd({ last_seq, prev, balance }) {
		const detail = `the entries stop at ${this.seq}, and the end receipt counts ${last_seq}`;
		insist(this.seq > 0 && last_seq <= this.seq, "cut", detail);
		expect("sequence", "the end receipt's last_seq", last_seq, this.seq);
		expect("link", "the end receipt's prev", prev, this.prev);
		expect("balance", "the end receipt's balance", balance, this.balance);
	}
}
