// Receipts: compact JWS (RFC 7515) signed with Ed25519 (RFC 8037).

import { base64url, fromBase64url, same, utf8 } from "./bytes.js";
import { verifies } from "./ed25519.js";

/** @typedef {Map<string, {raw: Uint8Array<ArrayBuffer>}>} Keyring by RFC 7638 thumbprint */

/** Something that the house said and that does not hold. */
export class Discrepancy extends Error {
	/**
	 * @param {string} reason a code, as `thirtysix verify` has it
	 * @param {number} [seq] only where the entry at fault is not the one in hand
	 * @param {{stated?: unknown, due?: unknown}} [facts] for a message in any language
	 */
	constructor(reason, detail = reason, seq = undefined, facts = {}) {
		super(detail);
		this.reason = reason;
		this.seq = seq;
		this.facts = facts;
	}
}

/** The input is not a proof, a key set or a receipt at all, so nothing was checked. */
export class Unreadable extends Error {
	/** @param {string} part what could not be read, as a code @param {string} detail */
	constructor(part, detail) {
		super(detail);
		this.part = part;
	}
}

/** @param {unknown} holds @param {string} reason @param {string} [detail] @returns {asserts holds} */
export function insist(holds, reason, detail) {
	if (!holds) throw new Discrepancy(reason, detail);
}

/** @param {string} reason @param {string} what @param {unknown} stated @param {unknown} due */
export function expect(reason, what, stated, due) {
	if (same(stated, due)) return;
	const [is, shouldBe] = [stated, due].map((value) => JSON.stringify(value)?.slice(0, 200));
	throw new Discrepancy(reason, `${what} is ${is}, and should be ${shouldBe}`, undefined, {
		stated,
		due,
	});
}

/** Why this browser cannot check receipts here, or null if it can. */
export async function obstacle() {
	if (!crypto.subtle) return "insecure";
	try {
		await crypto.subtle.generateKey("Ed25519", false, ["sign"]);
		return null;
	} catch {
		return "outdated";
	}
}

/** From a JWK set. A key's own `kid` is only a claim, so each is worked out. @param {any} set */
export async function readKeys(set) {
	if (!Array.isArray(set?.keys))
		throw new Unreadable("keys", 'a key set is JSON like {"keys": [...]}');
	/** @type {Keyring} */
	const keyring = new Map();
	for (const jwk of set.keys) {
		if (jwk?.kty !== "OKP" || jwk.crv !== "Ed25519") continue;
		if (!/^[\w-]{42}[AEIMQUYcgkosw048]$/.test(jwk.x)) continue; // not 32 bytes
		const members = { crv: jwk.crv, kty: jwk.kty, x: jwk.x };
		const kid = base64url(await crypto.subtle.digest("SHA-256", utf8(JSON.stringify(members))));
		keyring.set(kid, { raw: fromBase64url(jwk.x) });
	}
	if (!keyring.size) throw new Unreadable("keys", "the key set has no Ed25519 key");
	return keyring;
}

/** The payload, once its signature is checked. @param {string} receipt @param {Keyring} keyring */
export async function openReceipt(receipt, keyring) {
	const { header, payload, signature } = takeApart(receipt);
	expect("signature", "its alg", header.alg, "EdDSA");
	insist(!("crit" in header), "unsupported", "its header has a critical extension");
	const key = keyring.get(header.kid);
	insist(key, "unknown_key", "its key is not in the key set");
	const signed = utf8(receipt.slice(0, receipt.lastIndexOf(".")));
	const valid = await verifies(key.raw, signature, signed);
	insist(valid, "signature", "its signature is false: it was changed after signing");
	return payload;
}

/** Nothing in what this gives has been checked. @param {string} receipt */
export function takeApart(receipt) {
	let parts = /** @type {Uint8Array<ArrayBuffer>[]} */ ([]);
	try {
		parts = receipt.split(".").map(fromBase64url);
	} catch {
		// Refused below, with every other shape that is wrong.
	}
	const [header, payload] = parts.map((part) => jsonObject(new TextDecoder().decode(part)));
	insist(parts.length === 3 && header, "malformed", "it is not a compact JWS");
	return { header, payload, signature: parts[2] };
}

/** Null for anything else. @param {string} text @returns {any} */
export function jsonObject(text) {
	try {
		const value = JSON.parse(text);
		return typeof value === "object" && !Array.isArray(value) ? value : null;
	} catch {
		return null;
	}
}
