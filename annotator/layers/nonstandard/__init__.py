TAG = "ill-OOV"
