// The usual slips in pasting seeds into a verifier.

import { sha256, utf8 } from "../../../app/thirtysix/felt/check/bytes.js";

/** @type {Record<string, string>} */
const STRAYS = {
	" ": "a space",
	"\n": "a newline",
	"\t": "a tab",
	"\u00a0": "a no-break space",
	"\u200b": "a zero-width space",
	"\ufeff": "a byte order mark",
	'"': "a quotation mark",
	"'": "a quotation mark",
};
const STRAY_ENDS = /^[\s\u200b"']+|[\s\u200b"']+$/g;
const HEX_64 = /^[0-9a-f]{64}$/;

/** @param {string} server @param {string} client @param {string} commitment as claimed, or empty */
export async function seedHints(server, client, commitment) {
	const hints = strays("client seed", client);
	if (commitment !== (await sha256(server))) {
		const [bareServer, bareClient] = [server, client].map((seed) => seed.replace(STRAY_ENDS, ""));
		const mixUp = await findMixUp(bareServer, bareClient, commitment);
		hints.unshift(...strays("server seed", server), ...(mixUp ? [mixUp] : []));
	}
	const size = utf8(server).length;
	if (size > 64) {
		hints.push(
			`The server seed is ${size} bytes. Over 64 bytes, HMAC uses the seed's SHA-256 as its key, ` +
				"so anyone with the commitment could have computed the results in advance.",
		);
	}
	return hints;
}

/** @param {string} name @param {string} seed */
function strays(name, seed) {
	const ends = Object.entries({ starts: seed.slice(0, 1), ends: seed.slice(-1) });
	return ends
		.filter(([, character]) => character in STRAYS)
		.map(
			([end, character]) =>
				`The ${name} ${end} with ${STRAYS[character]}. Seeds are hashed exactly as given: ` +
				"remove it if it came with the paste.",
		);
}

/** @param {string} server @param {string} client @param {string} commitment */
async function findMixUp(server, client, commitment) {
	const lower = server.toLowerCase();
	if (!commitment) {
		const swapped = HEX_64.test(client) && !HEX_64.test(lower);
		return swapped && "The seeds may be swapped: the client seed is the one of 64 hex characters.";
	}
	if (lower === commitment) {
		return "The commitment was given as the server seed. The seed itself is revealed later.";
	}
	if ((await sha256(client)) === commitment) {
		return "The seeds are swapped: it is the client seed that matches the commitment.";
	}
	if ((await sha256(commitment)) === lower)
		return "The server seed and the commitment are swapped.";
	const capitalised = server !== lower && (await sha256(lower)) === commitment;
	return capitalised && "The server seed matches in lower case: its letters were capitalised.";
}
