// The API's replies, as far as the felt reads them, and the few shapes that its modules share.

type Mode = "private" | "shared";

interface Limits {
	min_stake: number;
	max_total: number;
	max_payout: number;
	max_stake: Record<string, number>;
}

interface Table {
	id: string;
	currency: string;
	decimals: number;
	rules: Rules;
	limits: Limits;
	betting_seconds: number;
	paused: boolean;
	wheel_order: string[];
}

interface KeyInfo {
	key: string;
	kind: string;
	name: string;
	pockets: string[];
	pays: number | null;
	rtp: number;
	chips?: { key: string; count: number }[];
}

interface Held extends Bet {
	table: string;
	round: number | null;
}

interface Player {
	id: string;
	currency: string;
	balance: number;
	held: Held[];
	seed: Seed;
	limits: { daily_loss: number | null; daily_stake: number | null };
}

interface Round extends RoundTerms {
	number: number;
	status: "open" | "closed" | "settled" | "void";
	closes_at: string | null;
	limits: Limits;
	pocket?: string;
}

interface Page<Item> {
	items: Item[];
	next: string | null;
}

interface Problem {
	status: number;
	code: string;
	detail: string;
	errors?: { code: string; detail: string }[];
	limit?: string;
	allowed?: number;
	key?: string;
	needed?: number;
	balance?: number;
	until?: string;
	retry_after?: number;
}

/** A refusal, whether the service gave it or the felt saw it coming. */
type Objection = Partial<Problem> & { code: string };

/** A bet that was sent, or is about to be, and whose result has not been shown. */
interface Wager {
	route: "spins" | "slips";
	idempotencyKey: string;
	sentAt: number;
	body: { table: string; bets: Bet[]; round?: number; nonce?: number; commitment?: string };
	rules: Rules;
	fairness: Fairness;
}
