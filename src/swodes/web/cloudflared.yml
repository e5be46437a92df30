# cloudflared is given this file in place of the user's own, whose ingress rules would override --url.
no-autoupdate: true
