<?xml version="1.0" encoding="UTF-8" ?>
<templates>
    <t t-name="library_desk.Desk">
        <div>
            <input t-on-change="(ev) => this.search(ev.target.value)" />
            <p t-ref="status" />
            <ul t-ref="results" />
        </div>
    </t>
</templates>
