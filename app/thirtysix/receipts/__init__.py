"""What house and checker share: entry shapes, signing, keys, the draw and hash chains. Pure."""
