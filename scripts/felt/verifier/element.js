// Building the page. Text is only ever added as text.

/**
 * @param {string} tag @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes, ...children) {
	const node = document.createElement(tag);
	for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
	node.append(...children);
	return node;
}

/** @param {string} label @param {() => void} act */
export function button(label, act) {
	const node = html("button", { type: "button" }, label);
	node.addEventListener("click", act);
	return node;
}

/** @param {string[]} headings @param {(Node | string)[][]} rows */
export function grid(headings, rows) {
	/** @param {string} tag @param {(Node | string)[]} cells */
	const row = (tag, cells) => html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));
	const body = html("tbody", {}, ...rows.map((cells) => row("td", cells)));
	return html("table", {}, html("thead", {}, row("th", headings)), body);
}
