// Spins as the README does, then reads each kind of reply through its generated type.

import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";

declare const process: { argv: string[] };
type Schemas = components["schemas"];

const [, , baseUrl, player, token] = process.argv;
const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
const params = { path: { player } };

const spin = await api.POST("/v1/players/{player}/spins", {
	params,
	body: { bets: [{ key: "sp:16-17", stake: 100 }] },
});
const refused = await api.POST("/v1/players/{player}/spins", {
	params,
	body: { bets: [{ key: "n:1", stake: 1 }] },
});

function told(entry: Schemas["Entry"]): string {
	switch (entry.type) {
		case "spin":
			return `spin ${entry.pocket} ${entry.bets[0].result} ${entry.fairness.client_seed.length > 0}`;
		case "round":
			return `round ${entry.slips[0].payout.toFixed()}`;
		case "refund":
			return `refund ${entry.amount.toFixed()}`;
		case "deposit":
			return `deposit ${entry.amount.toFixed()}`;
		default:
			return entry.type;
	}
}

const journal = await api.GET("/v1/players/{player}/journal", { params });
console.log(JSON.stringify([spin.data?.payout, refused.error?.code, journal.data?.items.map(told)]));

// None of these may compile.
export function wrong(problem: Schemas["Problem"], entry: Schemas["Entry"], event: Schemas["RoundEvent"]) {
	// @ts-expect-error
	problem.code === "no_such_code";
	// @ts-expect-error
	entry.type === "deposit" && entry.pocket.length;
	// @ts-expect-error
	event.round.status === "spinning";
}
