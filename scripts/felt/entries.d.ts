// What receipts hold.

type WheelName = "european" | "american";
type Scheme = "hash-cursor" | "stake.com";

interface Rules {
	wheel: WheelName;
	zero_rule: "none" | "la-partage" | "half-back" | "en-prison";
	pays: Record<string, number>;
}

interface Bet {
	key: string;
	stake: number;
}

interface SettledBet extends Bet {
	result: "win" | "lose" | "half" | "prison" | "freed";
	payout: number;
}

interface Seed {
	commitment: string;
	next_commitment: string;
	client_seed: string;
	client_seed_source: string;
	next_nonce: number;
}

interface Fairness {
	scheme: Scheme;
	commitment: string;
	client_seed: string;
	nonce: number;
	server_seed?: string;
}

interface Chain {
	commitment: string;
	length: number;
	first_round: number;
	salt: string;
	salt_source: string;
}

/** What every receipt holds. A reply has the same fields, and `receipt` beside them. */
interface Signed {
	v: number;
	player: string;
	seq: number;
	currency: string;
	change: number;
	balance: number;
	created_at: string;
	prev: string | null;
	demo?: boolean;
	receipt: string;
}

/** How one pocket settled a player's bets. */
interface Outcome {
	pocket: string;
	bets: SettledBet[];
	released: SettledBet[];
	stake: number;
	payout: number;
}

interface Spin extends Signed, Outcome {
	type: "spin";
	id: string;
	table: string;
	color: string;
	rules: Rules;
	fairness: Fairness;
}

interface Rotation extends Signed {
	type: "rotation" | "reseed";
	revealed: { server_seed: string; commitment: string; client_seed: string; spins: number };
	seed: Seed;
}

interface RoundTerms {
	table: string;
	rules: Rules;
	fairness: Fairness;
	chain: Chain;
}

interface Slip extends Signed, RoundTerms {
	type: "slip" | "cancellation";
	id: string;
	status: "open" | "cancelled" | "refunded" | "settled";
	round: number;
	bets: Bet[];
	stake: number;
}

interface RoundEntry extends Signed, RoundTerms, Omit<Outcome, "bets"> {
	type: "round";
	round: number;
	color: string;
	fairness: Required<Fairness>;
	slips: { id: string; bets: SettledBet[]; stake: number; payout: number }[];
}

interface Refund extends Signed {
	type: "refund";
	table: string;
	round: number | null;
	slips: { id: string; stake: number }[];
	held: Bet[];
	amount: number;
}

interface Transfer extends Signed {
	type: "deposit" | "withdrawal";
	amount: number;
}

interface Created extends Signed, Player {
	type: "created";
}

interface LimitsChange extends Signed {
	type: "limits";
}

/** The receipt that closes a proof file. */
interface End extends Omit<Signed, "seq" | "change"> {
	type: "end";
	last_seq: number;
}

type Entry = Created | Transfer | Spin | Rotation | Slip | RoundEntry | Refund | LimitsChange;
