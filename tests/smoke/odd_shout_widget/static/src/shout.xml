<templates xml:space="preserve">
    <t t-name="odd_shout_widget.Shout">
        <strong t-esc="text"/>
    </t>
</templates>
