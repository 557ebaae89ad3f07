// One player at one table: the parts of play wired together, and the order that they act in.

import { Refused } from "../api.js";
import { Discrepancy, obstacle, readKeys } from "../check/receipts.js";
import { colorOf } from "../check/settle.js";
import { Memory } from "../memory.js";
import { Money } from "../money.js";
import { Betting } from "./betting.js";
import { Rounds } from "./rounds.js";
import { Seeds } from "./seeds.js";
import { Spins } from "./spins.js";
import { TableState } from "./state.js";
import { barsTheToken, Wagers } from "./wagers.js";
import { Witness } from "./witness.js";

/**
 * @typedef {object} Setting
 * @property {import("../api.js").Api} api
 * @property {import("../words.js").Words} words
 * @property {string} playerId empty for someone who only watches
 * @property {(type: string, detail: unknown) => void} emit
 */

/** What a game must know of its table before it starts. @param {import("../api.js").Api} api */
export async function survey(api) {
	const [table, spots, jwks, cannotCheck] = await Promise.all([
		api.get(api.tablePath),
		api.get(`${api.tablePath}/keys`),
		api.get("/v1/signing-keys"),
		obstacle(),
	]);
	return {
		table: /** @type {Table} */ (table),
		spots: /** @type {KeyInfo[]} */ (spots.items),
		keyring: cannotCheck ? null : await readKeys(jwks),
		cannotCheck,
	};
}

export class Game {
	/** @type {Promise<unknown>} */
	#turn = Promise.resolve();
	#occupants = 0;

	/**
	 * @param {Setting} setting
	 * @param {Awaited<ReturnType<typeof survey>>} found
	 * @param {import("../view/wheel.js").Wheel} wheel
	 */
	constructor({ api, words, playerId, emit }, { table, spots, keyring, cannotCheck }, wheel) {
		this.api = api;
		this.words = words;
		this.playerId = playerId;
		this.emit = emit;
		this.spots = spots;
		this.cannotCheck = cannotCheck;
		this.wheel = wheel;
		this.money = new Money(words.locale, table);
		this.memory = new Memory(`${api.base} ${playerId}`);
		this.state = new TableState(table);
		this.witness = new Witness(this, keyring);
		this.betting = new Betting(this, spots);
		this.wagers = new Wagers(this);
		this.seeds = new Seeds(this);
		this.spins = new Spins(this);
		this.rounds = new Rounds(this);
		api.onConnection = (connected) => {
			if (connected !== this.state.connected) this.state.update({ connected });
		};
	}

	/** Take the seat, and first finish whatever an earlier visit left open. @param {Mode} [mode] */
	sit(mode = this.state.mode) {
		return this.#act(async () => {
			const { state, spins, rounds, words } = this;
			state.update({ lockedOut: false });
			const greeting = !this.playerId
				? "watching"
				: state.table.paused
					? "table_paused"
					: "welcome";
			state.tell(words.say(greeting));
			const wager = this.wagers.unfinished;
			if (wager) {
				state.update({ draft: wager.body.bets });
				const play = wager.route === "spins" ? spins : rounds;
				await play.complete(wager).catch((error) => this.report(error));
			}
			const shared = rounds.awaited.length > 0 || wager?.route === "slips";
			await this.#enter(shared ? "shared" : wager ? "private" : mode);
			if (!this.playerId) return;
			await this.loadPlayer();
			state.update({ player: await this.seeds.ready() });
		});
	}

	/** Spin, or in a shared round hand in the chips. A second press while busy does nothing. */
	play() {
		if (!this.state.canBet) return;
		const meant = this.state.round?.number;
		this.#act(async () => {
			await this.betting.laid;
			// That round ended while this waited its turn, and its result says that the chips missed it.
			if (meant !== this.state.round?.number) return;
			await (this.state.mode === "shared" ? this.rounds : this.spins).play();
		});
	}

	takeBack() {
		if (this.state.canBet) this.#act(() => this.rounds.takeBack());
	}

	/** @param {Mode} mode */
	switchTo(mode) {
		this.#act(() => {
			this.state.update({ outcome: null });
			this.state.tell("");
			return this.#enter(mode);
		});
	}

	/** @returns {Promise<Player>} */
	fetchPlayer() {
		return this.api.get(this.api.playerPath);
	}

	async loadPlayer() {
		if (this.playerId) this.state.update({ player: await this.fetchPlayer() });
	}

	/**
	 * Land the ball, and only then show the result and the balance.
	 * @param {Outcome} outcome @param {Partial<TableState>} alongWith
	 */
	async reveal(outcome, alongWith = {}) {
		const { state } = this;
		// A token that has just expired must not keep a result from being shown.
		const fetched = this.playerId ? this.fetchPlayer().catch(() => null) : null;
		const [player] = await Promise.all([fetched, this.wheel.land(outcome.pocket)]);
		this.api.signal.throwIfAborted();
		const signed = "balance" in outcome && { balance: Number(outcome.balance) };
		state.update({
			...alongWith,
			player: player ?? (state.player && { ...state.player, ...signed }),
		});
		state.show(outcome);
		state.tell(this.#describe(outcome), outcome.payout > outcome.stake ? "win" : "plain");
	}

	/** Run a task after those before it, and put any failure into words. @param {() => Promise<void>} task */
	inTurn(task) {
		this.#turn = this.#turn.then(task).catch((error) => this.report(error));
		return this.#turn;
	}

	/** Run a task now, with the felt closed to chips. @param {() => Promise<void>} task */
	async occupy(task) {
		this.#occupants++;
		this.state.update({ busy: true });
		try {
			await task();
		} catch (error) {
			this.report(error);
			// Whatever went wrong, the balance on show should be the true one.
			if (!this.state.lockedOut) await this.loadPlayer().catch((next) => this.report(next));
		} finally {
			this.wheel.stop();
			this.state.update({ busy: --this.#occupants > 0 });
		}
	}

	/** Tell the player what went wrong. @param {unknown} error @returns {string} what was said */
	report(error) {
		const { state, words } = this;
		if (this.api.signal.aborted) return "";
		if (error instanceof Discrepancy) {
			const reason = words.say(words.find(`failed.${error.reason}`) ?? "failed.terms");
			state.update({ failure: state.failure || words.say("check_failed", { reason }) });
			state.tell("");
			return state.failure;
		}
		if (error instanceof Refused) {
			const { problem } = error;
			state.update({ lockedOut: state.lockedOut || barsTheToken(problem) });
			const betName = problem.key && this.betting.nameOf(problem.key);
			state.tell(words.refusal(problem, this.money, betName), "warning");
			if ("status" in problem) this.emit("thirtysix-refused", problem);
		} else {
			state.tell(words.say("broken"), "warning");
			reportError(error);
		}
		return state.notice.text;
	}

	/** Busy from the moment of the press, even while the task waits its turn. @param {() => Promise<void>} task */
	#act(task) {
		const before = this.#turn;
		this.#turn = this.occupy(() => before.then(task));
		return this.#turn;
	}

	/** @param {Mode} mode */
	async #enter(mode) {
		const { state, rounds, spins } = this;
		state.update({ mode, round: null });
		if (mode === "shared") await rounds.join();
		else rounds.leave();
		state.update({ recent: await (mode === "shared" ? rounds : spins).recent() });
	}

	/** @param {Outcome} outcome */
	#describe({ pocket, bets, released, payout }) {
		const { words, money } = this;
		const sentences = [`${pocket} ${words.say(colorOf(pocket))}.`];
		if (payout) sentences.push(words.say("paid", { amount: money.format(payout) }));
		if (bets.some(({ result }) => result === "prison")) sentences.push(words.say("imprisoned"));
		else if (!payout && bets.length + released.length) sentences.push(words.say("no_win"));
		if (this.state.draft.length) sentences.push(words.say("not_played"));
		return sentences.join(" ");
	}
}
