"""Usage: mail-server.py PORT PASSWORD [CERTIFICATE KEY]

An SMTP server that wants a login. It prints each mail as a line of JSON, as Python's own parser reads it.
"""

import email
import email.policy
import json
import signal
import ssl
import sys

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

port, password, *pem_files = sys.argv[1:]


class Printer:
    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("gone@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        seen = {"to": envelope.rcpt_tos, "headers": mail.keys(), "subject": mail["Subject"], "text": mail.get_content()}
        print(json.dumps(seen), flush=True)
        return "250 OK"


def check_login(server, session, envelope, mechanism, login):
    print("a login was tried", file=sys.stderr, flush=True)
    return AuthResult(success=(login.login, login.password) == (b"scits", password.encode()), handled=False)


tls = None
if pem_files:
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(*pem_files)

Controller(
    Printer(),
    hostname="127.0.0.1",
    port=int(port),
    server_hostname="localhost",
    ready_timeout=60,
    tls_context=tls,
    require_starttls=bool(tls),
    authenticator=check_login,
    auth_required=bool(tls),
    auth_require_tls=bool(tls),
).start()
print("listening", file=sys.stderr, flush=True)
signal.pause()
