"""From a sentence, in Chinese or English, to a typed intent."""
