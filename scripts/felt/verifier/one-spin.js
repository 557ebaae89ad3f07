// The verifier's form for one spin.

import { sha256 } from "../../../app/thirtysix/felt/check/bytes.js";
import { draw, POCKET_COUNTS } from "../../../app/thirtysix/felt/check/draw.js";
import { isPocket } from "../../../app/thirtysix/felt/check/examine.js";
import { colorOf } from "../../../app/thirtysix/felt/check/settle.js";
import { html } from "./element.js";
import { seedHints } from "./hints.js";

/** @param {"good" | "bad" | "plain"} tone @param {string} text */
export const banner = (tone, text) => html("p", { class: `verdict ${tone}` }, text);

/** The verdict and each step to it. @param {Record<string, string>} fields the form's, by name */
export async function explainSpin(fields) {
	const { server_seed: serverSeed, client_seed } = fields;
	const wheel = /** @type {WheelName} */ (fields.wheel);
	const scheme = /** @type {Scheme} */ (fields.scheme);
	const nonce = /^\s*\d+\s*$/.test(fields.nonce) ? Number(fields.nonce) : Number.NaN;
	// A digest is the same in either case, unlike a seed, which is hashed as text.
	const claims = {
		commitment: fields.commitment.trim().toLowerCase(),
		pocket: fields.pocket.trim(),
	};
	if (!serverSeed) return [banner("bad", "Enter the server seed.")];
	if (!Number.isSafeInteger(nonce)) {
		return [banner("bad", "A nonce is a whole number from 0 to 9007199254740991.")];
	}
	if (claims.pocket && !isPocket(claims.pocket, "american")) {
		return [banner("bad", "A pocket is 0 to 36, or 00.")];
	}

	const drawn = await draw(serverSeed, { scheme, client_seed, nonce }, wheel);
	const truth = { commitment: await sha256(serverSeed), pocket: drawn.pocket };
	const count = POCKET_COUNTS[wheel];
	const steps = [
		["The commitment is the SHA-256 of the server seed.", truth.commitment],
		["The message is the client seed, the nonce and the cursor, 0.", drawn.message],
		["The digest is its HMAC-SHA256, keyed with the server seed.", drawn.digest],
		[
			`u is the digest's first ${drawn.leading.length / 2} bytes, as a fraction.`,
			`0x${drawn.leading} / 2^${4 * drawn.leading.length} = ${drawn.u}`,
		],
		[
			`The index picks one of ${count} pockets${count === 38 ? ", and 37 is 00" : ""}.`,
			`min(floor(u × ${count}), ${count - 1}) = ${drawn.index}`,
		],
	];
	const hints = await seedHints(serverSeed, client_seed, claims.commitment);
	return [
		judgeClaims(claims, truth),
		...hints.map((hint) => html("p", { class: "hint" }, hint)),
		html("ol", {}, ...steps.map(([what, value]) => html("li", {}, what, html("code", {}, value)))),
	];
}

/** @param {Record<string, string>} claims @param {Record<string, string>} truth */
function judgeClaims(claims, truth) {
	const result = `These seeds give ${truth.pocket} ${colorOf(truth.pocket)}.`;
	const claimed = Object.keys(claims).filter((name) => claims[name]);
	const wrong = claimed.filter((name) => claims[name] !== truth[name]);
	const verb = (/** @type {string[]} */ names) =>
		`the ${names.join(" and the ")} ${names.length > 1 ? "are" : "is"}`;
	if (wrong.length) return banner("bad", `✗ Not valid: ${verb(wrong)} wrong. ${result}`);
	if (claimed.length) return banner("good", `✓ Valid: ${verb(claimed)} right. ${result}`);
	return banner("plain", result);
}
