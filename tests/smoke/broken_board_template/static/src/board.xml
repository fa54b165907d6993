<templates xml:space="preserve">
    <t t-name="broken_board_template.Board">
        <h1>Board</h1>
    </t>
</templates>
