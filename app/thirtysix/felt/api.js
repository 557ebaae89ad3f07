// The public API, over a connection that may drop at any moment.

const TIMEOUT_MS = 15_000;
const RETRY_MS = [250, 500, 1000, 2000, 4000];

export class Refused extends Error {
	/** @param {Objection} problem */
	constructor(problem) {
		super(problem.detail ?? problem.code);
		this.problem = problem;
	}
}

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Every request is safe to repeat, so each is repeated until the service gives an answer. */
export class Api {
	/** Told when requests stop getting through, and when they do again. @type {(up: boolean) => void} */
	onConnection = () => {};
	#clockSkew = 0;

	/**
	 * @param {{base: string, table: string, player: string, token: string, language: string}} settings
	 * @param {AbortSignal} signal ends all requests and retries
	 */
	constructor({ base, table, player, token, language }, signal) {
		this.base = base;
		this.token = token;
		this.language = language;
		this.signal = signal;
		this.tablePath = `/v1/tables/${encodeURIComponent(table)}`;
		this.playerPath = `/v1/players/${encodeURIComponent(player)}`;
	}

	/** The service's time, for a device whose clock is wrong. */
	now() {
		return Date.now() + this.#clockSkew;
	}

	/** @param {string} path */
	get(path) {
		return this.#persist("GET", path);
	}

	/** @param {string} path @param {object} body @param {string} idempotencyKey */
	post(path, body, idempotencyKey) {
		const headers = { "Content-Type": "application/json", "Idempotency-Key": idempotencyKey };
		return this.#persist("POST", path, headers, JSON.stringify(body));
	}

	/** @param {string} path */
	delete(path) {
		return this.#persist("DELETE", path);
	}

	/** The player's journal, newest first. @returns {AsyncGenerator<Entry>} */
	async *journal() {
		for (let query = ""; ; ) {
			/** @type {Page<Entry>} */
			const page = await this.get(`${this.playerPath}/journal${query}`);
			yield* page.items;
			if (!page.next) return;
			query = `?cursor=${encodeURIComponent(page.next)}`;
		}
	}

	/** The proof file. It can be long, so it has no time limit. */
	async proof() {
		const path = `${this.playerPath}/proof`;
		const options = { headers: this.#headers(path), signal: this.signal };
		const response = await fetch(this.base + path, options);
		if (!response.ok) throw new Refused(await response.json());
		return response.blob();
	}

	/** @param {string} method @param {string} path @param {string} [body] @returns {Promise<any>} */
	async #persist(method, path, headers = {}, body = undefined) {
		const request = { method, body, headers: { ...this.#headers(path), ...headers } };
		for (let attempt = 0; ; attempt++) {
			const reply = await this.#attempt(path, request);
			this.signal.throwIfAborted();
			const answered = reply !== null && reply.status < 500 && reply.status !== 429;
			this.onConnection(answered);
			if (answered && reply.status >= 400) throw new Refused(reply.json);
			if (answered) return reply.json;
			const backoff = RETRY_MS[Math.min(attempt, RETRY_MS.length - 1)];
			await pause(Math.max(backoff, 1000 * (reply?.json.retry_after ?? 0)));
		}
	}

	/** Null if no whole JSON reply came. @param {string} path @param {RequestInit} request */
	async #attempt(path, request) {
		const signal = AbortSignal.any([this.signal, AbortSignal.timeout(TIMEOUT_MS)]);
		try {
			const response = await fetch(this.base + path, { ...request, signal, cache: "no-store" });
			// The header counts whole seconds and may lag, so a small difference means nothing.
			const skew = Date.parse(response.headers.get("Date") ?? "") + 1000 - Date.now();
			this.#clockSkew = Math.abs(skew) > 2000 ? skew : 0;
			return { status: response.status, json: await response.json() };
		} catch {
			return null;
		}
	}

	/** @param {string} path @returns {Record<string, string>} */
	#headers(path) {
		if (!path.startsWith(this.playerPath)) return { "Accept-Language": this.language };
		// A token that no header can carry would look like a dead connection.
		if (!/^[ -~]+$/.test(this.token)) throw new Refused({ status: 401, code: "unauthorized" });
		return { Authorization: `Bearer ${this.token}` };
	}
}
