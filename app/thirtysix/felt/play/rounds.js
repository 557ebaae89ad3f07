// Shared rounds. An event only prompts a look at the current round, so one that is lost, repeated
// or late changes nothing.

import { pause, Refused } from "../api.js";
import { insist } from "../check/receipts.js";
import { addedUp, settle } from "../check/settle.js";

const PROMPTS = ["open", "round.open", "round.closed", "round.settled", "round.void"];
const POLL_MS = 5000;
const SETTLING_MS = 200;

export class Rounds {
	/** @type {EventSource | null} */
	#events = null;
	#poll = 0;
	#lookQueued = false;

	/** @param {import("./game.js").Game} game */
	constructor(game) {
		this.game = game;
		this.path = `${game.api.tablePath}/rounds`;
		this.slipsName = `slips ${game.state.table.id}`;
		game.api.signal.addEventListener("abort", () => this.leave());
	}

	/** Slips whose result this browser has not shown. @returns {Slip[]} */
	get awaited() {
		return this.game.memory.recall(this.slipsName) ?? [];
	}

	async join() {
		const { api, state } = this.game;
		const round = (await this.#awaitedRound()) ?? (await api.get(`${this.path}/current`));
		const slips = round.status === "open" ? await this.#slipsIn(round) : this.awaited;
		state.update({ round, slips });
		this.#keep(slips);
		this.leave();
		this.#listen();
		this.#poll = setInterval(() => {
			// EventSource reconnects by itself, but gives up for good on an error status.
			if (this.#events?.readyState === EventSource.CLOSED) this.#listen();
			this.#prompt();
		}, POLL_MS);
		await this.#catchUp();
	}

	leave() {
		this.#events?.close();
		clearInterval(this.#poll);
	}

	async play() {
		const { state, wagers, words } = this.game;
		const { round, draft: bets } = state;
		if (!round || !bets.length) return state.tell(words.say("no_chips"));
		const body = { table: round.table, round: round.number, bets };
		const { fairness, rules } = round;
		await this.complete(wagers.begin({ route: "slips", body, fairness, rules }));
		await this.game.loadPlayer();
		state.tell(words.say("slip_placed", { round: round.number }));
	}

	/** Send a slip, or ask again for one that a reload cut short. @param {Wager} wager */
	async complete(wager) {
		const { state, wagers, witness } = this.game;
		/** @type {Slip} */
		const slip = await wagers.send(wager);
		const others = this.awaited.filter(({ id, round }) => id !== slip.id && round === slip.round);
		this.#keep([...others, slip]);
		wagers.finish(wager);
		state.update({ slips: this.awaited, draft: [], earlierDrafts: [], outcome: null });
		await witness.slip(slip, wager);
	}

	async takeBack() {
		const { api, state, witness, words } = this.game;
		for (const slip of state.slips) {
			const cancelled = await api.delete(`${api.playerPath}/slips/${slip.id}`);
			state.update({ slips: state.slips.filter((other) => other !== slip) });
			this.#keep(state.slips);
			await witness.cancellation(cancelled, slip);
		}
		await this.game.loadPlayer();
		state.tell(words.say("taken_back"));
	}

	/** The table's latest pockets. */
	async recent() {
		/** @type {Page<Round>} */
		const { items } = await this.game.api.get(`${this.path}?limit=14`);
		const upTo = this.game.state.round?.number ?? 0;
		return items.flatMap(({ number, pocket }) => (pocket && number < upTo ? [pocket] : []));
	}

	/** @returns {Promise<Round | null>} */
	async #awaitedRound() {
		const [slip] = this.awaited;
		try {
			return slip ? await this.game.api.get(`${this.path}/${slip.round}`) : null;
		} catch (error) {
			if (!(error instanceof Refused && error.problem.code === "not_found")) throw error;
			// The store went back to before this round. The kept receipts still show that it did.
			this.#keep([]);
			return null;
		}
	}

	#listen() {
		const { api } = this.game;
		this.#events = new EventSource(`${api.base}${api.tablePath}/events`);
		for (const type of PROMPTS) this.#events.addEventListener(type, () => this.#prompt());
	}

	#prompt() {
		if (this.#lookQueued || this.game.state.lockedOut) return;
		this.#lookQueued = true;
		this.game.inTurn(() => {
			this.#lookQueued = false;
			return this.#catchUp();
		});
	}

	async #catchUp() {
		const { api, state } = this.game;
		const watched = state.round;
		if (!watched) return;
		/** @type {Round} */
		const current = await api.get(`${this.path}/current`);
		if (current.number === watched.number) return state.update({ round: current });
		await this.game.occupy(() => this.#showResult(watched));
		// With the token refused, the slips stay awaited and a new token shows their result.
		if (state.lockedOut) return;
		api.signal.throwIfAborted();
		this.#keep([]);
		state.update({ round: current, slips: [] });
		if (current.number > watched.number + 1) state.update({ recent: await this.recent() });
	}

	/** @param {Round} watched as it was while it took bets */
	async #showResult(watched) {
		const { game } = this;
		const { api, state, witness, words } = game;
		game.wheel.start();
		state.update({ outcome: null });
		state.tell(words.say("no_more_bets"));
		const round = await this.#decided(watched.number);
		/** @type {Slip[]} */
		const latest = await Promise.all(
			state.slips.map(({ id }) => api.get(`${api.playerPath}/slips/${id}`)),
		);
		const slips = state.slips.filter((_, index) => latest[index].status !== "cancelled");
		const entry = slips.length || state.held.length ? await this.#entryFor(round) : null;
		insist(entry || !slips.length, "payout");

		if (round.pocket === undefined) {
			if (entry?.type === "refund") await witness.refund(entry, slips);
			await game.loadPlayer();
			throw new Refused({ code: "round_void" });
		}
		await witness.round(round, slips[0] ?? watched);
		if (entry?.type !== "round") {
			insist(!entry, "payout");
			return game.reveal(settle([], round.pocket, round.rules));
		}
		await witness.settlement(entry, round, slips);
		const bets = entry.slips.flatMap((slip) => slip.bets);
		await game.reveal({ ...entry, bets }, { slips: [], lastBets: addedUp(bets) });
		for (const slip of latest) if (slip.status === "settled") game.emit("thirtysix-settled", slip);
	}

	/** The round, once everyone in it has been paid. @param {number} number @returns {Promise<Round>} */
	async #decided(number) {
		for (;;) {
			const round = await this.game.api.get(`${this.path}/${number}`);
			if (round.status === "settled" || round.status === "void") return round;
			await pause(SETTLING_MS);
		}
	}

	/** The entry that ended the player's part in a round. @param {Round} round */
	async #entryFor({ table, number }) {
		for await (const entry of this.game.api.journal()) {
			if (entry.type !== "round" && entry.type !== "refund") continue;
			if (entry.table !== table || entry.round === null || entry.round > number) continue;
			return entry.round === number ? entry : null;
		}
		return null;
	}

	/** The player's open slips, also those placed on another device. @param {Round} round */
	async #slipsIn({ table, number }) {
		const { api, playerId } = this.game;
		if (!playerId) return [];
		/** @type {Page<Entry>} */
		const { items } = await api.get(`${api.playerPath}/journal`);
		const slips = new Map(this.awaited.map((slip) => [slip.id, slip]));
		for (const entry of items.reverse()) {
			if (entry.type === "cancellation") slips.delete(entry.id);
			if (entry.type !== "slip" || entry.table !== table || entry.round !== number) continue;
			if (!slips.has(entry.id)) slips.set(entry.id, entry);
		}
		return [...slips.values()];
	}

	/** @param {Slip[]} slips */
	#keep(slips) {
		this.game.memory.keep(this.slipsName, slips.length ? slips : null);
	}
}
