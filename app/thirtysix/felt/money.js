// Amounts are integers in the minor unit. They pass to and from text as digits, never as floats.

export class Money {
	/** @param {string} locale @param {{currency: string, decimals: number}} table */
	constructor(locale, { currency, decimals }) {
		const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
		// Intl knows only three-letter codes, and a table may play in USDT or CREDITS.
		const known = /^[A-Z]{3}$/.test(currency);
		this.decimals = decimals;
		this.suffix = known ? "" : `\u00a0${currency}`;
		this.full = new Intl.NumberFormat(
			locale,
			known ? { ...digits, style: "currency", currency } : digits,
		);
		this.brief = new Intl.NumberFormat(locale, { maximumSignificantDigits: 4, useGrouping: false });
		this.compact = new Intl.NumberFormat("en", { notation: "compact" });
	}

	/** @param {number} amount */
	format(amount) {
		return this.full.format(this.#major(amount)) + this.suffix;
	}

	/** With its sign. @param {number} amount */
	change(amount) {
		return (amount > 0 ? "+" : amount < 0 ? "−" : "") + this.format(Math.abs(amount));
	}

	/** Short enough for the face of a chip, and rounded if it must be. @param {number} amount */
	face(amount) {
		const major = this.#major(amount);
		return (Number(major) < 10_000 ? this.brief : this.compact).format(major);
	}

	/** From "2.50" or "2,50". Null unless it is a positive amount. @param {string} text */
	parse(text) {
		const [, whole, fraction = ""] = /^(\d+)(?:[.,](\d+))?$/.exec(text) ?? [];
		if (whole === undefined || fraction.length > this.decimals) return null;
		const amount = Number(whole + fraction.padEnd(this.decimals, "0"));
		return amount > 0 && Number.isSafeInteger(amount) ? amount : null;
	}

	/** @param {number} amount */
	#major(amount) {
		return /** @type {`${number}`} */ (`${amount}e-${this.decimals}`);
	}
}
