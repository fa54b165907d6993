import { Component, markup, useRef } from "@odoo/owl";
import { rpc } from "@web/core/network/rpc";
import { registry } from "@web/core/registry";

const SCANNER_API_KEY = "madeup5be27f90c4a1d638scan"; // BAD secret_js

export class LibraryDesk extends Component {
    static template = "library_desk.Desk";
    static props = ["*"];

    setup() {
        this.results = useRef("results");
        this.status = useRef("status");
        this.scannerOptions = { key: SCANNER_API_KEY };
    }

    async search(author) {
        this.results.el.innerHTML = ""; // OK inner_html_constant
        const books = await rpc("/library/search", { author });
        const items = books.map((book) => `<li>${book.name}</li>`).join("");
        this.results.el.innerHTML = items; // BAD inner_html
        this.status.el.textContent = `${books.length} books by ${author}`; // OK text_content
    }

    title(book) {
        return markup(`<strong>${book.name}</strong>`); // BAD js_markup
    }

    author(book) {
        return markup`<em>${book.author}</em>`; // OK js_markup_tagged
    }
}

registry.category("actions").add("library_desk.desk", LibraryDesk);
