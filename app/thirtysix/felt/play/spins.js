// Private spins: the player's own wheel, which turns when they say.

import { Refused } from "../api.js";
import { same } from "../check/bytes.js";
import { Discrepancy } from "../check/receipts.js";

export class Spins {
	/** @param {import("./game.js").Game} game */
	constructor(game) {
		this.game = game;
	}

	async play() {
		const { api, state, seeds, wagers, wheel, words } = this.game;
		if (!state.draft.length && !state.held.length) return state.tell(words.say("no_chips"));
		wheel.start();
		state.update({ outcome: null });
		state.tell(words.say("no_more_bets"));
		const [player, table] = await Promise.all([seeds.ready(), api.get(api.tablePath)]);
		// A page can outlive a restart, and nobody should bet on rules that they have not seen.
		if (!same(table.rules, state.table.rules)) throw new Refused({ code: "rules_changed" });
		state.update({ player });
		const { commitment, next_nonce: nonce, client_seed } = player.seed;
		const body = { table: state.table.id, bets: state.draft, nonce, commitment };
		/** @type {Fairness} */
		const fairness = { scheme: "hash-cursor", commitment, client_seed, nonce };
		await this.complete(wagers.begin({ route: "spins", body, fairness, rules: table.rules }));
	}

	/** Send a spin, or ask again for one that a reload cut short, and show it. @param {Wager} wager */
	async complete(wager) {
		const { game } = this;
		game.wheel.start();
		/** @type {Spin} */
		const spin = await game.wagers.send(wager);
		const played = { draft: [], earlierDrafts: [], lastBets: wager.body.bets };
		try {
			await game.witness.spin(spin, wager);
		} catch (error) {
			if (error instanceof Discrepancy) game.wagers.finish(wager);
			game.state.update(played);
			throw error;
		}
		await game.reveal(spin, played);
		game.wagers.finish(wager);
		game.emit("thirtysix-settled", spin);
	}

	/** The player's latest pockets at this table. */
	async recent() {
		const { api, state, playerId } = this.game;
		if (!playerId) return [];
		/** @type {Page<Spin>} */
		const { items } = await api.get(`${api.playerPath}/spins?limit=30`);
		return items.filter(({ table }) => table === state.table.id).map(({ pocket }) => pocket);
	}
}
