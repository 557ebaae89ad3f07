// The verifier's form for one spin.

import { sha256 } from "../../../app/thirtysix/felt/check/bytes.js";
import { draw, POCKET_COUNTS } from "../../../app/thirtysix/felt/check/draw.js";
import { isPocket } from "../../../app/thirtysix/felt/check/examine.js";
import { colorOf } from "../../../app/thirtysix/felt/check/settle.js";
import { badge, banner, html } from "./element.js";
import { nearMisses, seedHints, serverSeedIn } from "./hints.js";
import { say } from "./words.js";

/** NaN for anything else. @param {string} text */
const wholeNumber = (text) =>
	/^\s*\d+\s*$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : Number.NaN;

/** The verdict and each step to it. @param {Record<string, string>} fields the form's, by name */
export async function explainSpin(fields) {
	const wheel = /** @type {WheelName} */ (fields.wheel);
	const scheme = /** @type {Scheme} */ (fields.scheme);
	// A digest is the same in either case, unlike a seed, which is hashed as text.
	const commitment = fields.commitment.replace(/[\s"']/g, "").toLowerCase();
	const [nonce, pocket] = [wholeNumber(fields.nonce), fields.pocket.trim()];
	if (!fields.server_seed.trim()) return [banner("open", say("enter.server_seed"))];
	if (Number.isNaN(nonce)) return [banner("open", say("enter.nonce"))];
	if (pocket && !isPocket(pocket, "american")) return [banner("open", say("enter.pocket"))];
	if (!wheel || !scheme) return [banner("open", say("enter.method"))];

	const serverSeed = await serverSeedIn(fields.server_seed, commitment);
	const used = { scheme, client_seed: fields.client_seed, nonce };
	const [drawn, hash] = [await draw(serverSeed, used, wheel), await sha256(serverSeed)];
	const hints = await seedHints(serverSeed, used.client_seed, commitment);
	if (serverSeed !== fields.server_seed) hints.unshift(say("hint.trimmed"));
	if (pocket && pocket !== drawn.pocket && (!commitment || commitment === hash)) {
		hints.push(...(await nearMisses(serverSeed, used, wheel, pocket)));
	}
	const findings = [];
	if (pocket) findings.push(`${pocket === drawn.pocket ? "right" : "wrong"}.pocket`);
	if (commitment) findings.push(`${commitment === hash ? "right" : "wrong"}.commitment`);
	return [
		judgeSpin(drawn.pocket, findings),
		...hints.map((hint) => html("p", { class: "hint" }, hint)),
		html("h3", {}, say("steps")),
		listSteps(hash, drawn, wheel),
	];
}

/** @param {string} pocket @param {string[]} findings a phrase for each claim that was tested */
function judgeSpin(pocket, findings) {
	const gives = say("gives", { pocket, color: say(colorOf(pocket)) });
	const sentences = [gives, ...findings.map((finding) => say(finding))];
	const wrong = findings.some((finding) => finding.startsWith("wrong."));
	const verdict = findings.length
		? banner(wrong ? "bad" : "good", say(wrong ? "not_valid" : "valid"), ...sentences)
		: banner("plain", gives);
	const mark = badge(pocket);
	mark.ariaHidden = "true";
	verdict.append(mark);
	return verdict;
}

/** @param {string} commitment @param {Awaited<ReturnType<typeof draw>>} drawn @param {WheelName} wheel */
function listSteps(commitment, { message, digest, leading, u, index }, wheel) {
	const count = POCKET_COUNTS[wheel];
	const steps = [
		[say("step.commitment"), commitment],
		[say("step.message"), message],
		[say("step.digest"), digest],
		[say("step.u", { count: leading.length / 2 }), `0x${leading} / 2^${4 * leading.length} = ${u}`],
		[say(`step.${wheel}`), `min(floor(u × ${count}), ${count - 1}) = ${index}`],
	];
	return html(
		"ol",
		{},
		...steps.map(([what, value]) => html("li", {}, what, html("code", {}, value))),
	);
}
