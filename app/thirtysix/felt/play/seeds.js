// Keeping the player on a client seed that this browser made.

import { randomHex, same } from "../check/bytes.js";

export class Seeds {
	/** @param {import("./game.js").Game} game */
	constructor(game) {
		this.game = game;
	}

	/**
	 * `client_seed_source` is the house's word, so only a pair remembered here counts. Our client
	 * seed beside another commitment would be a server seed picked by a house that had seen it.
	 * @param {Seed} seed
	 */
	#isOurs({ client_seed, commitment }) {
		return same([client_seed, commitment], this.game.memory.recall("seeds"));
	}

	/** The player as the next spin will find them, rotating first if need be. */
	ready() {
		return this.#alone(async () => {
			const player = await this.game.fetchPlayer();
			return this.#isOurs(player.seed) ? player : (await this.#rotate(player, randomHex())).player;
		});
	}

	/** Reveal the active server seed, and play on under this client seed. @param {string} clientSeed */
	reveal(clientSeed) {
		return this.#alone(async () => this.#rotate(await this.game.fetchPlayer(), clientSeed));
	}

	/** @param {Player} player @param {string} clientSeed */
	async #rotate(player, clientSeed) {
		const { api, memory, witness } = this.game;
		const body = { client_seed: clientSeed };
		/** @type {Rotation} */
		const rotation = await api.post(`${api.playerPath}/seeds`, body, randomHex());
		await witness.rotation(rotation, player.seed, clientSeed);
		memory.keep("seeds", [clientSeed, rotation.seed.commitment]);
		return {
			player: { ...player, seed: rotation.seed },
			serverSeed: rotation.revealed.server_seed,
		};
	}

	/**
	 * Two tabs that rotated at once would each take the other's rotation for a cheat.
	 * @template Result @param {() => Promise<Result>} task @returns {Promise<Result>}
	 */
	async #alone(task) {
		return navigator.locks ? await navigator.locks.request(this.game.memory.prefix, task) : task();
	}
}
