// The verifier page's wiring.

import { spinFields } from "../../../app/thirtysix/felt/check/link.js";
import { checkProof } from "../../../app/thirtysix/felt/check/proof.js";
import {
	jsonObject,
	obstacle,
	readKeys,
	Unreadable,
} from "../../../app/thirtysix/felt/check/receipts.js";
import { banner, explainSpin } from "./one-spin.js";
import { explainProof } from "./proof-report.js";

const OBSTACLES = {
	insecure:
		"Browsers allow no cryptography over plain http. Save this page, and open it from disk.",
	outdated: "This browser has no Ed25519, so it can check one spin but not a proof file.",
};

const byId = (/** @type {string} */ id) => /** @type {any} */ (document.getElementById(id));
/** @type {HTMLFormElement} */
const spinForm = byId("spin");
/** @type {File | undefined} */
let proofFile;
let latestCheck = 0;

async function checkSpin() {
	const fields = [...spinForm.querySelectorAll("[name]")].map((/** @type {any} */ field) => [
		field.name,
		field.value,
	]);
	byId("spin-result").replaceChildren(...(await explainSpin(Object.fromEntries(fields))));
}

/** @param {import("./proof-report.js").Report["draws"][number]} drawn */
async function showSteps(drawn) {
	for (const [name, value] of Object.entries(spinFields(drawn))) {
		spinForm[name].value = value;
	}
	await checkSpin();
	byId("spin-result").scrollIntoView({ block: "nearest" });
}

async function checkFile(file = proofFile) {
	proofFile = file;
	if (!file) return;
	const check = ++latestCheck;
	const [result, progress] = [byId("proof-result"), byId("progress")];
	const onProgress = (/** @type {number} */ entries) => {
		if (entries % 500 === 0) progress.textContent = `${file.name}: ${entries} entries so far`;
	};
	result.replaceChildren();
	let shown;
	try {
		const keySet = byId("keys").value.trim();
		const keys = keySet ? await readKeys(jsonObject(keySet)) : null;
		// A receipt holds no space, quote or comma, so any came with the paste.
		const kept = byId("kept").value.match(/[^\s"',]+/g) ?? [];
		shown = explainProof(await checkProof(file, keys, kept, onProgress), keys !== null, showSteps);
	} catch (error) {
		const cause = error instanceof Unreadable ? error.message : "this browser could not read it";
		shown = [banner("bad", `Cannot check ${file.name}: ${cause}.`)];
	}
	// A slow check must not overwrite the verdict on a file that came after it.
	if (check !== latestCheck) return;
	progress.textContent = file.name;
	result.replaceChildren(...shown);
}

spinForm.addEventListener("submit", (event) => {
	event.preventDefault();
	if (crypto.subtle) checkSpin();
});
// A verdict must not stand beside seeds that it was not given for.
spinForm.addEventListener("input", () => byId("spin-result").replaceChildren());
byId("proof").addEventListener("change", () => checkFile(byId("proof").files[0]));
for (const id of ["keys", "kept"]) byId(id).addEventListener("change", () => checkFile());
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
	const files = event.dataTransfer?.files;
	if (!files?.length) return;
	event.preventDefault();
	byId("proof").files = files;
	checkFile(files[0]);
});
obstacle().then((found) => {
	byId("obstacle").hidden = !found;
	byId("obstacle").textContent = found && OBSTACLES[found];
});
