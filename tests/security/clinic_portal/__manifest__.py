{
    'name': 'Clinic Portal',
    'version': '19.0.1.0.0',
    'summary': 'Online appointments, lab results and patient documents',
    'category': 'Services',
    'author': 'Example Clinic',
    'website': 'https://www.example.com',
    'license': 'LGPL-3',
    'depends': ['mail', 'portal', 'website'],
    'data': [
        'security/clinic_security.xml',
        'security/ir.model.access.csv',
        'data/clinic_data.xml',
        'views/portal_templates.xml',
    ],
    'assets': {
        'web.assets_frontend': [
            'clinic_portal/static/src/js/booking.js',
            'clinic_portal/static/src/xml/booking.xml',
        ],
    },
}
