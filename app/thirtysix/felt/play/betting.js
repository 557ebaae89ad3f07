// Laying chips on the felt and taking them off. Nothing here costs money yet.

import { Refused } from "../api.js";
import { addedUp, total } from "../check/settle.js";
import { chipValues, objectionTo } from "./limits.js";

export class Betting {
	/** Resolves once every key that is being looked up has its chips on the felt. @type {Promise<unknown>} */
	laid = Promise.resolve();

	/** @param {import("./game.js").Game} game @param {KeyInfo[]} spots */
	constructor(game, spots) {
		this.game = game;
		this.state = game.state;
		this.known = new Map(spots.map((spot) => [spot.key, spot]));
		const { limits } = game.state.table;
		this.chips = chipValues(limits);
		// Start on a middling chip that every spot will take.
		const ceiling = Math.min(10 * limits.min_stake, ...Object.values(limits.max_stake));
		this.chip = this.chips.findLast((chip) => chip <= ceiling) ?? limits.min_stake;
	}

	/** @param {string} key */
	nameOf(key) {
		return this.known.get(key)?.name ?? key;
	}

	/** The service reads every key that is not a spot. @param {string} key @returns {Promise<KeyInfo>} */
	async lookUp(key) {
		const { api } = this.game;
		// These cannot be one step of a URL's path, and are no key anyway.
		if (/[/\\\p{Cs}]|^\.*$/u.test(key)) throw new Refused({ code: "key_syntax" });
		const info =
			this.known.get(key) ?? (await api.get(`${api.tablePath}/keys/${encodeURIComponent(key)}`));
		this.known.set(key, info).set(info.key, info);
		return info;
	}

	/** One chip on a spot, or on each spot of an announced bet. @param {string} key */
	add(key) {
		const { chip } = this;
		return this.#lay(async () => betsOn(await this.lookUp(key), chip));
	}

	/** All or none of a text like "n:17 sp:16-17=2.50". Resolves to which. @param {string} text */
	type(text) {
		const items = text.replace(/\s*([=:])\s*/g, "$1").split(/(?:[\s;]|,(?!\d))+/);
		return this.#lay(async () => {
			const bets = [];
			for (const item of items.filter(Boolean)) bets.push(...(await this.#read(item)));
			return bets;
		});
	}

	/** Take off all that is on a spot. @param {string} key */
	remove(key) {
		this.#takeOff(this.state.draft.filter((bet) => bet.key !== key));
	}

	clear() {
		this.#takeOff([]);
	}

	double() {
		return this.#lay(async () => this.state.draft);
	}

	rebet() {
		return this.#lay(async () => this.state.lastBets);
	}

	undo() {
		const { canBet, earlierDrafts } = this.state;
		const draft = earlierDrafts.at(-1);
		if (canBet && draft) this.#change(draft, earlierDrafts.slice(0, -1));
	}

	/** @param {string} item a key, perhaps with "=" and the whole stake */
	async #read(item) {
		const [key, ...amount] = item.split("=");
		const info = await this.lookUp(key).catch((error) => {
			throw error instanceof Refused ? new Refused({ ...error.problem, key }) : error;
		});
		if (!amount.length) return betsOn(info, this.chip);
		const stake = this.game.money.parse(amount.join("="));
		if (stake === null) throw new Refused({ code: "stake_invalid", key: item });
		const count = info.chips ? total(info.chips, "count") : 1;
		if (stake % count) {
			const allowed = stake - (stake % count) || count;
			throw new Refused({ code: "stake_indivisible", key: info.key, allowed });
		}
		return betsOn(info, stake / count);
	}

	/** In the order asked, however long each look-up takes. @param {() => Promise<Bet[]>} more */
	async #lay(more) {
		if (!this.state.canBet) return false;
		let accepted = false;
		this.laid = this.laid
			.then(async () => {
				const added = await more();
				const draft = addedUp([...this.state.draft, ...added]);
				const objection = objectionTo(draft, this.state);
				if (objection) throw new Refused(objection);
				if (added.length) this.#change(draft);
				accepted = true;
			})
			.catch((error) => this.game.report(error));
		await this.laid;
		return accepted;
	}

	/** @param {Bet[]} rest */
	#takeOff(rest) {
		if (this.state.canBet && rest.length < this.state.draft.length) this.#change(rest);
	}

	/** @param {Bet[]} draft */
	#change(draft, earlierDrafts = [...this.state.earlierDrafts, this.state.draft]) {
		const notice = { text: "", tone: "plain" };
		this.state.update({ draft, earlierDrafts, outcome: null, notice });
	}
}

/** @param {KeyInfo} info @param {number} chip */
function betsOn({ key, chips = [{ key, count: 1 }] }, chip) {
	return chips.map(({ key, count }) => ({ key, stake: count * chip }));
}
