// Everything that the table shows. Play changes it, and the view draws it.

import { addedUp } from "../check/settle.js";

const RECENT_POCKETS = 12;

export class TableState {
	/** Null with nobody seated, and while a balance would give a result away. @type {Player | null} */
	player = null;
	/** @type {Mode} */
	mode = "private";
	/** The shared round on show. @type {Round | null} */
	round = null;
	/** Chips that have not been sent. @type {Bet[]} */
	draft = [];
	/** The drafts that Undo goes back to. @type {Bet[][]} */
	earlierDrafts = [];
	/** What Rebet lays again. @type {Bet[]} */
	lastBets = [];
	/** The player's slips in the round on show. @type {Slip[]} */
	slips = [];
	/** The last result, until the next chip is laid. @type {Outcome | null} */
	outcome = null;
	/** Newest first. @type {string[]} */
	recent = [];
	notice = { text: "", tone: "plain" };
	/** A bet or the wheel is under way. */
	busy = true;
	connected = true;
	/** The token was refused, and nothing can be played until there is another. */
	lockedOut = false;
	receiptsChecked = 0;
	/** The first check that failed, in words. It stays for as long as the page does. */
	failure = "";
	onChange = () => {};

	/** @param {Table} table */
	constructor(table) {
		this.table = table;
	}

	/** @param {Partial<TableState>} changes */
	update(changes) {
		Object.assign(this, changes);
		this.onChange();
	}

	/** @param {string} text @param {"plain" | "win" | "warning"} tone */
	tell(text, tone = "plain") {
		this.update({ notice: { text, tone } });
	}

	/** @param {Outcome} outcome */
	show(outcome) {
		this.update({ outcome, recent: [outcome.pocket, ...this.recent].slice(0, RECENT_POCKETS) });
	}

	/** A round keeps the rules and limits that it began with. */
	get terms() {
		return this.round ?? this.table;
	}

	get canBet() {
		return this.player !== null && !this.busy && !this.lockedOut;
	}

	/** All that would ride on the next pocket, held stakes aside. */
	get bets() {
		return addedUp([...this.slips.flatMap((slip) => slip.bets), ...this.draft]);
	}

	/** The stakes en prison that the next pocket decides. */
	get held() {
		const shared = this.mode === "shared";
		const held = this.player?.held ?? [];
		return held.filter(
			({ table, round }) => table === this.table.id && (round !== null) === shared,
		);
	}
}
