// Sending a bet exactly once. It is written down before it leaves, and crossed out only when its
// result has been shown, so a reload finds it and asks again under the same Idempotency-Key.

import { Refused } from "../api.js";
import { randomHex } from "../check/bytes.js";

/** A bet older than this is looked up but not sent again: its player may have moved on. */
const RESEND_MS = 60_000;

export class Wagers {
	/** @param {import("./game.js").Game} game */
	constructor({ api, memory, state }) {
		this.api = api;
		this.memory = memory;
		this.name = `wager ${state.table.id}`;
	}

	/** @returns {Wager | null} */
	get unfinished() {
		return this.memory.recall(this.name);
	}

	/** @param {Omit<Wager, "idempotencyKey" | "sentAt">} terms @returns {Wager} */
	begin(terms) {
		const wager = { ...terms, idempotencyKey: randomHex(), sentAt: Date.now() };
		this.memory.keep(this.name, wager);
		return wager;
	}

	/** The service's reply. @param {Wager} wager */
	async send(wager) {
		const { api } = this;
		const { route, body, idempotencyKey } = wager;
		try {
			if (Date.now() - wager.sentAt < RESEND_MS) {
				return await api.post(`${api.playerPath}/${route}`, body, idempotencyKey);
			}
			const found = await api.get(`${api.playerPath}/journal?idempotency_key=${idempotencyKey}`);
			if (!found.items.length) throw new Refused({ code: "never_arrived" });
			return found.items[0];
		} catch (error) {
			// A bad token is refused before the service looks for an earlier try, so that tells nothing.
			if (error instanceof Refused && !barsTheToken(error.problem)) this.finish(wager);
			throw error;
		}
	}

	/** @param {Wager} wager */
	finish({ idempotencyKey }) {
		if (this.unfinished?.idempotencyKey === idempotencyKey) this.memory.keep(this.name, null);
	}
}

/** @param {Objection} problem */
export const barsTheToken = ({ code }) => code === "unauthorized" || code === "forbidden";
