<templates xml:space="preserve">
    <t t-name="odd_count_board.Board">
        <div class="alert alert-danger m-3" role="alert">Errors reported: <t t-esc="count"/></div>
    </t>
</templates>
