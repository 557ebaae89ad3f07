// The fields of each receipt that the checker reads. It drops any others.

import { Discrepancy, insist } from "./receipts.js";

/** @typedef {(value: any, path: string) => any} Reader */

/** @param {(value: any) => boolean} fits @returns {Reader} */
const where = (fits) => (value, path) => {
	insist(fits(value), "malformed", `its ${path} cannot be read`);
	return value;
};

/** @param {unknown[]} known @returns {Reader} */
const oneOf =
	(...known) =>
	(value, path) => {
		if (known.includes(value)) return value;
		const reason = value === undefined ? "malformed" : "unsupported";
		throw new Discrepancy(reason, `its ${path} is unknown here: try a later release`);
	};

/** @param {Reader} read @returns {Reader} */
const orNull = (read) => (value, path) => (value === null ? null : read(value, path));

/** @param {Reader} read @returns {Reader} */
const listOf = (read) => (value, path) =>
	Array.from(where(Array.isArray)(value, path), (item, index) => read(item, `${path}.${index}`));

/** @param {Record<string, Reader>} fields @returns {Reader} */
const record = (fields) => (value, path) => {
	object(value, path);
	const read = Object.entries(fields).map(([name, f]) => [name, f(value[name], `${path}.${name}`)]);
	return Object.fromEntries(read);
};

const object = where((value) => value && typeof value === "object" && !Array.isArray(value));
const text = where((value) => typeof value === "string" && [...value].length <= 256);
const count = where((value) => Number.isSafeInteger(value) && value >= 0);
const positive = where((value) => Number.isSafeInteger(value) && value >= 1);
const stake = { key: text, stake: positive };
const settled = listOf(record({ ...stake, result: text, payout: count }));
const slipStake = { id: text, stake: positive };
const seeds = { commitment: text, client_seed: text };
const fairness = { scheme: oneOf("hash-cursor"), ...seeds, nonce: count };
const seed = record({
	...seeds,
	next_commitment: text,
	client_seed_source: text,
	next_nonce: count,
});
const rules = record({
	wheel: oneOf("european", "american"),
	zero_rule: oneOf("none", "la-partage", "half-back", "en-prison"),
	pays: (pays, path) => {
		listOf(positive)(Object.values(object(pays, path)), path);
		return pays;
	},
});
const chain = record({
	commitment: text,
	length: positive,
	first_round: positive,
	salt: text,
	salt_source: text,
});

const signed = {
	v: oneOf(1),
	type: text,
	player: text,
	currency: text,
	balance: count,
	created_at: text,
	prev: orNull(text),
	/** @type {Reader} */
	demo: (value = false, path) => where((flag) => typeof flag === "boolean")(value, path),
};
const entry = { ...signed, seq: positive, change: where(Number.isSafeInteger) };
const transfer = { ...entry, amount: positive };
const reveal = { ...entry, revealed: record({ server_seed: text, ...seeds, spins: count }), seed };
const play = { ...entry, table: text, stake: count, rules, fairness: record(fairness) };
const result = { ...play, pocket: text, color: text, released: settled, payout: count };
const slip = { ...play, ...slipStake, round: positive, bets: listOf(record(stake)), chain };

/** @type {Record<string, Record<string, Reader>>} */
const PAYLOADS = {
	end: { ...signed, last_seq: count },
	created: { ...entry, seed },
	deposit: transfer,
	withdrawal: transfer,
	limits: { ...entry, limits: object },
	rotation: reveal,
	reseed: reveal,
	spin: { ...result, bets: settled },
	slip,
	cancellation: slip,
	round: {
		...result,
		round: positive,
		slips: listOf(record({ ...slipStake, bets: settled, payout: count })),
		fairness: record({ ...fairness, server_seed: text }),
		chain,
	},
	refund: {
		...transfer,
		table: text,
		round: orNull(positive),
		slips: listOf(record(slipStake)),
		held: listOf(record(stake)),
	},
};

/** @param {any} payload @returns {Entry | End} */
export function readPayload(payload) {
	const type = oneOf(...Object.keys(PAYLOADS))(payload?.type, "type");
	return record(PAYLOADS[type])(payload, type);
}
