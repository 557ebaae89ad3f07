// Everything that the felt says, in one of the service's languages.

import english from "./languages/en.js";

/** @typedef {keyof typeof english} Phrase */
/** @typedef {import("./money.js").Money} Money */

export const LANGUAGES = { en: "English", fr: "Français", de: "Deutsch", es: "Español" };

export class Words {
	/** In the first of these that the felt speaks, else in English. @param {readonly string[]} tags */
	static async load(tags) {
		const codeOf = (/** @type {string} */ tag) => tag.toLowerCase().split(/[-_]/)[0];
		const tag = tags.find((wanted) => Object.hasOwn(LANGUAGES, codeOf(wanted))) ?? "en";
		try {
			const { default: phrases } = await import(`./languages/${codeOf(tag)}.js`);
			return new Words(codeOf(tag), /^\w\w-[A-Za-z]{2}$/.test(tag) ? tag : codeOf(tag), phrases);
		} catch {
			return new Words("en", "en", english);
		}
	}

	/** @param {string} language @param {string} locale @param {typeof english} phrases */
	constructor(language, locale, phrases) {
		this.language = language;
		this.locale = locale;
		this.phrases = phrases;
	}

	/** @param {Phrase} phrase @param {Record<string, unknown>} values */
	say = (phrase, values = {}) =>
		this.phrases[phrase].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));

	/** For a name that came from the service, which may add new ones. @param {string} name */
	find(name) {
		return Object.hasOwn(this.phrases, name) ? /** @type {Phrase} */ (name) : null;
	}

	/** @param {string} moment @param {"short" | undefined} [dateStyle] */
	time(moment, dateStyle = "short") {
		return new Date(moment).toLocaleString(this.locale, { dateStyle, timeStyle: "short" });
	}

	/** @param {Objection} problem @param {Money} [money] @param {string} [betName] */
	refusal(problem, money, betName = problem.key) {
		const { code, detail = "" } = problem.errors?.[0] ?? problem;
		const phrase = this.find(`${code}.${problem.limit}`) ?? this.find(code);
		if (!phrase) return this.say("refused", { detail });
		const amount = (/** @type {number | undefined} */ value) => money?.format(value ?? 0);
		const sentence = this.say(phrase, {
			bet: betName,
			allowed: amount(problem.allowed),
			needed: amount(problem.needed),
			balance: amount(problem.balance),
			until: problem.until && this.time(problem.until),
			seconds: problem.retry_after,
		});
		const meant = /did you mean (.+)\?$/.exec(detail)?.[1];
		if (!meant) return sentence;
		const choice = new Intl.ListFormat(this.locale, { type: "disjunction" });
		return `${sentence} ${this.say("did_you_mean", { key: choice.format(meant.split(" or ")) })}`;
	}
}
