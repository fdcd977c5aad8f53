//! A packet gateway. Each peer has its own key. The gateway opens a burst of packets as one batch,
//! drops forgeries and replays, and seals the rest for its uplink as another batch, all in place.
//!
//! ```text
//! packet = sender (4 bytes) || sequence number (8) || ciphertext || tag (16)
//! ```
//!
//! The header is the associated data, and filled up with zeros it is the nonce.

use aeadkit_ascon::aead::{Generate, Result};
use aeadkit_ascon::{AeadBatch, AsconAead128 as Cipher, Backend, Error, Key, KeyInit, Message};

const HEADER: usize = 12;
const TAG: usize = 16;

/// One direction of a tunnel, as either end sees it.
#[derive(Clone)]
struct Tunnel {
    id: u32,
    cipher: Cipher,
    /// The highest sequence number that was sent, or accepted.
    sequence: u64,
}

impl Tunnel {
    fn new(id: u32) -> Self {
        Self { id, cipher: Cipher::new(&Key::<Cipher>::generate()), sequence: 0 }
    }

    /// Gives each packet the next header, and encrypts them all.
    fn seal(&mut self, packets: &mut [Vec<u8>]) -> Result<()> {
        let mut batch = Vec::new();
        for packet in packets.iter_mut() {
            self.sequence = self.sequence.checked_add(1).ok_or(Error)?;
            let header = packet.first_chunk_mut::<HEADER>().ok_or(Error)?;
            header[..4].copy_from_slice(&self.id.to_be_bytes());
            header[4..].copy_from_slice(&self.sequence.to_be_bytes());
            batch.push(parse(packet).ok_or(Error)?.message);
        }
        self.cipher.encrypt_batch(&mut batch)?;
        let tags: Vec<_> = batch.iter().map(|message| message.tag).collect();
        for (packet, tag) in packets.iter_mut().zip(tags) {
            *packet.last_chunk_mut().ok_or(Error)? = tag.0;
        }
        Ok(())
    }
}

struct Parsed<'a> {
    sender: usize,
    sequence: u64,
    message: Message<'a, Cipher>,
}

fn parse(packet: &mut [u8]) -> Option<Parsed<'_>> {
    let (header, rest) = packet.split_first_chunk_mut::<HEADER>()?;
    let (body, tag) = rest.split_last_chunk_mut::<TAG>()?;
    let mut nonce = [0; 16];
    nonce[..HEADER].copy_from_slice(header);
    Some(Parsed {
        sender: u32::from_be_bytes(*header.first_chunk()?) as usize,
        sequence: u64::from_be_bytes(*header.last_chunk()?),
        message: Message::<Cipher>::with_tag(nonce.into(), header, body, (*tag).into()),
    })
}

/// Decrypts a burst from any of `tunnels`, and keeps the packets that are authentic and new.
fn receive(tunnels: &mut [Tunnel], mut burst: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
    burst.retain_mut(|packet| parse(packet).is_some_and(|parsed| parsed.sender < tunnels.len()));
    let (headers, mut batch): (Vec<_>, Vec<_>) = burst
        .iter_mut()
        .filter_map(|packet| parse(packet))
        .map(|p| ((p.sender, p.sequence), (&tunnels[p.sender].cipher, p.message)))
        .unzip();
    // An error only says that some packet was forged. Each has its own verdict.
    let _ = Cipher::decrypt_batch_with_keys(&mut batch);
    let verdicts: Vec<_> = batch.iter().map(|(_, message)| message.verdict()).collect();

    let mut accepted = Vec::new();
    for ((packet, (sender, sequence)), verdict) in burst.into_iter().zip(headers).zip(verdicts) {
        // A header means nothing until its packet is verified.
        if verdict.is_ok() && sequence > tunnels[sender].sequence {
            tunnels[sender].sequence = sequence;
            accepted.push(packet);
        }
    }
    accepted
}

fn main() -> Result<()> {
    let (mut peers, mut uplink) = ([0, 1, 2, 3].map(Tunnel::new), Tunnel::new(0));
    let (mut from_peers, mut from_gateway) = (peers.clone(), [uplink.clone()]);

    let (mut burst, mut payloads) = (Vec::new(), Vec::new());
    for peer in &mut peers {
        let sent = [40, 1400, 576, 64, 1200, 90, 300, 1500].map(|len| vec![peer.id as u8 + 1; len]);
        let mut packets =
            sent.each_ref().map(|payload| [&[0; HEADER], &payload[..], &[0; TAG]].concat());
        peer.seal(&mut packets)?;
        burst.extend(packets);
        payloads.extend(sent);
    }

    // The network damages one packet, repeats another and adds a fragment.
    burst[5][HEADER] ^= 1;
    payloads.remove(5);
    burst.extend([burst[9].clone(), vec![0; 7]]);

    let arrived = burst.len();
    let mut relayed = receive(&mut from_peers, burst);
    uplink.seal(&mut relayed)?;
    println!("Relayed {} of {arrived} packets on the back end {}.", relayed.len(), Backend::best());

    let delivered = receive(&mut from_gateway, relayed);
    assert!(delivered.iter().map(|packet| &packet[HEADER..packet.len() - TAG]).eq(&payloads));
    Ok(())
}

#[test]
fn only_the_honest_packets_are_delivered() {
    main().unwrap();
}
