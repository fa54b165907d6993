<templates xml:space="preserve">
    <t t-name="broken_rpc_service.Board">
        <h1>Board</h1>
    </t>
</templates>
