// The table's limits, applied as each chip is laid so that a refusal comes before the spin.

import { addedUp, kindOf, settle, total } from "../check/settle.js";

const CHIP_MULTIPLES = [1, 5, 10, 50, 250, 1000];

/** The smallest chip is the table's minimum. @param {Limits} limits */
export function chipValues({ min_stake, max_total }) {
	return CHIP_MULTIPLES.map((times) => times * min_stake).filter((chip) => chip <= max_total);
}

/**
 * What the service would say against this draft, in the order that it checks. Null if nothing.
 * @param {Bet[]} draft @param {import("./state.js").TableState} state @returns {Objection | null}
 */
export function objectionTo(draft, { terms: { limits, rules }, table, slips, player }) {
	const small = draft.find(({ stake }) => stake < limits.min_stake);
	if (small) return { code: "below_minimum", key: small.key, allowed: limits.min_stake };

	const code = "above_maximum";
	const together = addedUp([...slips.flatMap((slip) => slip.bets), ...draft]);
	for (const { key, stake } of together) {
		const allowed = limits.max_stake[kindOf(key)];
		if (stake > allowed) return { code, limit: "max_stake", key, allowed };
	}
	if (total(together, "stake") > limits.max_total) {
		return { code, limit: "max_total", allowed: limits.max_total };
	}
	if (table.wheel_order.some((p) => settle(together, p, rules).payout > limits.max_payout)) {
		return { code, limit: "max_payout", allowed: limits.max_payout };
	}

	if (player && player.currency !== table.currency) return { code: "currency_mismatch" };
	const [needed, balance] = [total(draft, "stake"), player?.balance ?? 0];
	return needed > balance ? { code: "insufficient_funds", needed, balance } : null;
}
