"""The signature and encryption of callbacks."""

import base64
import hashlib
import hmac
import secrets

from Crypto.Cipher import AES
from Crypto.Util.Padding import pad, unpad

PAD_TO = 32  # twice AES's block
RANDOM_BYTES = 16
LENGTH_BYTES = 4


class Cipher:
    def __init__(self, token: str, encoding_aes_key: str, receive_id: str = "") -> None:
        """An enterprise's own AI bot has an empty receive id."""
        self._token = token
        self._key = base64.b64decode(f"{encoding_aes_key}=")
        self._iv = self._key[: AES.block_size]
        self._receive_id = receive_id.encode()

    def sign(self, timestamp: str, nonce: str, ciphertext: str) -> str:
        return hashlib.sha1("".join(sorted([self._token, timestamp, nonce, ciphertext])).encode()).hexdigest()

    def verifies(self, signature: str, timestamp: str, nonce: str, ciphertext: str) -> bool:
        return hmac.compare_digest(signature.encode(), self.sign(timestamp, nonce, ciphertext).encode())

    def encrypt(self, message: bytes) -> str:
        framed = secrets.token_bytes(RANDOM_BYTES) + len(message).to_bytes(LENGTH_BYTES) + message + self._receive_id
        return base64.b64encode(AES.new(self._key, AES.MODE_CBC, self._iv).encrypt(pad(framed, PAD_TO))).decode()

    def decrypt(self, ciphertext: str) -> bytes:
        """Raise `ValueError` unless it is well formed and meant for this receiver. Verify it first."""
        padded = AES.new(self._key, AES.MODE_CBC, self._iv).decrypt(base64.b64decode(ciphertext, validate=True))
        framed = unpad(padded, PAD_TO)[RANDOM_BYTES:]
        length, rest = int.from_bytes(framed[:LENGTH_BYTES]), framed[LENGTH_BYTES:]
        if length > len(rest) or rest[length:] != self._receive_id:
            raise ValueError("it is meant for another receiver")
        return rest[:length]
