"""Client of the route-planning service."""

import os
import ssl
from urllib.request import Request, urlopen

import requests as http_client

SETTINGS = {
    "endpoint": "https://routing.example.com/v2",
    "client_secret": "invented-Qm4x81Lp0Zt7-routing",  # BAD secret_dict_value
    "token_url": "https://routing.example.com/oauth/token",  # OK secret_name_url_value
}


def download(location):
    with urlopen(Request(location, headers={"Accept": "*/*"}), timeout=20) as reply:  # BAD ssrf_urlopen_helper
        return reply.read()


class Gateway:
    def __init__(self, login="dispatch", password="invented-Van-7730-depot"):  # BAD secret_default_argument
        self.session = http_client.Session()
        self.session.auth = (login, password)
        self.session.verify = False  # BAD tls_session_attribute

    def plan(self, stops):
        return self.session.post(SETTINGS["endpoint"] + "/plan", json=stops, timeout=20).json()


def traffic(zone_id):
    bearer_token = os.environ.get("FV_TRAFFIC_TOKEN", "")  # OK secret_from_environment
    headers = {"Authorization": f"Bearer {bearer_token}"}
    url = f"https://traffic.example.com/zones/{int(zone_id)}"
    return http_client.get(url, headers=headers, verify="/etc/ssl/fleet-ca.pem", timeout=20)  # OK tls_ca_bundle


def weather():
    context = ssl._create_unverified_context()  # BAD tls_unverified_context
    return urlopen("https://weather.example.com/today", context=context, timeout=20).read()
