<templates xml:space="preserve">
    <t t-name="broken_score_widget.Score">
        <strong t-esc="text"/>
    </t>
</templates>
